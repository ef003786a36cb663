"""Simulated people: body, motion capture, motion synthesis and behaviour."""
