# A bench with shoe drawers.
format_version: 1
color: "#f2f2f0"
shapes:
  - {size: [0.4, 0.9, 0.41], pose: {z: 0.205}}
  - {size: [0.4, 0.9, 0.05], pose: {z: 0.435}, color: "#7c8f5e"}
  - {size: [0.02, 0.14, 0.02], pose: {x: 0.205, y: -0.22, z: 0.28}, color: "#33353a", solid: false}
  - {size: [0.02, 0.14, 0.02], pose: {x: 0.205, y: 0.22, z: 0.28}, color: "#33353a", solid: false}
places:
  - {kind: seat, pose: {x: 0.02, z: 0.46}}
