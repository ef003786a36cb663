# A sofa for two. Like all furniture, it stands on its origin and faces along x.
format_version: 1
color: "#5f8577"
shapes:
  - {size: [0.8, 1.8, 0.3], pose: {z: 0.17}}
  - {size: [0.2, 1.8, 0.52], pose: {x: -0.3, z: 0.58}}
  - {size: [0.6, 0.16, 0.28], pose: {x: 0.1, y: -0.82, z: 0.46}}
  - {size: [0.6, 0.16, 0.28], pose: {x: 0.1, y: 0.82, z: 0.46}}
  - {size: [0.6, 0.725, 0.13], pose: {x: 0.1, y: -0.37, z: 0.385}}
  - {size: [0.6, 0.725, 0.13], pose: {x: 0.1, y: 0.37, z: 0.385}}
  - {kind: ellipsoid, size: [0.12, 0.34, 0.3], pose: {x: -0.13, y: 0.62, z: 0.6}, color: "#d9c14f", solid: false}
places:
  - {kind: seat, pose: {x: 0.14, y: -0.34, z: 0.45}}
  - {kind: seat, pose: {x: 0.14, y: 0.3, z: 0.45}}
