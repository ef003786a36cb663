"""A metric, a constraint and a tree node that plug into Tandem."""
