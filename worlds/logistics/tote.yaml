format_version: 1
works_with: ">=0.1,<1"
# 0.256 by 0.196 m inside, and 0.08 m deep. Its origin is in the middle of its floor's top.
material: plastic
color: "#2f6db5"
shapes:
  - {size: [0.286, 0.226, 0.02], pose: {z: -0.01}}
  - {size: [0.015, 0.226, 0.08], pose: {x: 0.1355, z: 0.04}}
  - {size: [0.015, 0.226, 0.08], pose: {x: -0.1355, z: 0.04}}
  - {size: [0.256, 0.015, 0.08], pose: {y: 0.1055, z: 0.04}}
  - {size: [0.256, 0.015, 0.08], pose: {y: -0.1055, z: 0.04}}
contacts:
  cardboard: {friction: 0.3}
