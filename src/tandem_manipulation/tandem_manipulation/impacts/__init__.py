"""Controllers that make contact at speed."""
