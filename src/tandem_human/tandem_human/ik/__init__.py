"""Whole-body inverse kinematics, for the reference body in the frame in which it stands."""
