"""Rosbags in MCAP."""
