"""The simulated operator: a hand on a simulated device, eyes with faults, and one way to work."""
