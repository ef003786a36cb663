# A framed picture, centred on its origin.
format_version: 1
color: "#9cc3de"
shapes:
  - {size: [0.02, 0.8, 0.56], color: "#33353a", solid: false}
  - {size: [0.02, 0.74, 0.5], pose: {x: 0.004}, solid: false}
  - {size: [0.02, 0.74, 0.18], pose: {x: 0.006, z: -0.16}, color: "#5f8f4e", solid: false}
  - {kind: ellipsoid, size: [0.02, 0.1, 0.1], pose: {x: 0.012, y: 0.2, z: 0.11}, color: "#f4e66a", solid: false}
