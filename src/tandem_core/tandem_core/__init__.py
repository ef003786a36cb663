"""Scenario model, frames, random streams and errors. Imports no ROS."""
