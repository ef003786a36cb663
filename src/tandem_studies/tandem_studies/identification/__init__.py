"""Fits a model of an object to recorded trajectories."""
