"""CAD parts as solids: their unit, their repair and their mass properties."""
