"""World building, physics and sensors."""
