"""The web server of a run."""
