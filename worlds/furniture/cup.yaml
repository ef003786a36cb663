# A cup.
format_version: 1
mass: 0.25
color: "#3f8fc5"
shapes:
  - {kind: cylinder, size: [0.08, 0.08, 0.1], pose: {z: 0.05}}
  - {size: [0.015, 0.04, 0.05], pose: {y: 0.055, z: 0.05}, solid: false}
