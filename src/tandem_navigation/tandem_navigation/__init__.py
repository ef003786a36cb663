"""Mapping, localisation, planning and base control."""
