"""Gazebo behind the physics interface."""
