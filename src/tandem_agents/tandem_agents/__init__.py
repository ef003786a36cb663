"""Behaviour trees for the robots' tasks."""
