"""Posture and load of people at work, scored by RULA and REBA."""
