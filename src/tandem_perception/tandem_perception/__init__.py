"""People, faces and posture from the camera."""
