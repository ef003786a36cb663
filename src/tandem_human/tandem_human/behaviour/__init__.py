"""Where a person goes and what they do there."""
