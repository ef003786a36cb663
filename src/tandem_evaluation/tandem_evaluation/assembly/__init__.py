"""Scores assembly by hand."""
