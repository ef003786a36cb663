"""Help with assembly, derived from the parts and their seats."""
