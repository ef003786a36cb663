# A toilet with its lid down.
format_version: 1
color: "#fafcfd"
shapes:
  - {kind: cylinder, size: [0.4, 0.26, 0.36], pose: {z: 0.18}}
  - {kind: cylinder, size: [0.48, 0.38, 0.09], pose: {x: 0.06, z: 0.405}}
  - {size: [0.16, 0.4, 0.8], pose: {x: -0.24, z: 0.4}}
places:
  - {kind: seat, pose: {x: 0.08, z: 0.45}}
