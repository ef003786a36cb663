"""Reaching and handling: statistical motion primitives, fitted to a target and its surroundings."""
