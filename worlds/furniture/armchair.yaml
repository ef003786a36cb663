# An armchair.
format_version: 1
color: "#6a7396"
shapes:
  - {size: [0.8, 0.9, 0.3], pose: {z: 0.17}}
  - {size: [0.2, 0.9, 0.52], pose: {x: -0.3, z: 0.58}}
  - {size: [0.6, 0.16, 0.28], pose: {x: 0.1, y: -0.37, z: 0.46}}
  - {size: [0.6, 0.16, 0.28], pose: {x: 0.1, y: 0.37, z: 0.46}}
  - {size: [0.6, 0.565, 0.13], pose: {x: 0.1, z: 0.385}}
places:
  - {kind: seat, pose: {x: 0.14, z: 0.45}}
