"""Scenario model, frames, random streams and errors. Imports no ROS."""

VERSION = "0.1.0"
