format_version: 1
works_with: ">=0.1,<1"
# 8 m long and 0.7 m wide. Its origin is in the middle of its surface's start.
belt: {speed: 1, running: true}
material: belt
color: "#3a3f46"
shapes:
  - {size: [8, 0.7, 0.1], pose: {x: 4, z: -0.05}}
contacts:
  cardboard: {friction: 0.8}
