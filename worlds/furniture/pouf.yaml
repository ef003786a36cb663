# A light footstool.
format_version: 1
mass: 3
color: "#c9b445"
shapes:
  - {size: [0.4, 0.4, 0.34], pose: {z: 0.17}}
  - {kind: ellipsoid, size: [0.38, 0.38, 0.08], pose: {z: 0.34}, solid: false}
