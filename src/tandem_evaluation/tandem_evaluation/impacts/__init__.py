"""Impacts, the monitor that finds them, and the jobs that use them."""
