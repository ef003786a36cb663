"""CLICK: controllers that step the simulator over ZeroMQ."""
