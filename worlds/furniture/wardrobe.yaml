# A wardrobe with three doors.
format_version: 1
color: "#f2f2f0"
shapes:
  - {size: [0.52, 1.5, 2], pose: {z: 1}}
  - {size: [0.02, 0.48, 1.88], pose: {x: 0.265, y: -0.495, z: 1.02}, color: "#d5dbd6", solid: false}
  - {size: [0.02, 0.48, 1.88], pose: {x: 0.265, z: 1.02}, color: "#d5dbd6", solid: false}
  - {size: [0.02, 0.48, 1.88], pose: {x: 0.265, y: 0.495, z: 1.02}, color: "#d5dbd6", solid: false}
  - {size: [0.03, 0.02, 0.2], pose: {x: 0.285, y: -0.3, z: 1.05}, color: "#33353a", solid: false}
  - {size: [0.03, 0.02, 0.2], pose: {x: 0.285, y: -0.19, z: 1.05}, color: "#33353a", solid: false}
  - {size: [0.03, 0.02, 0.2], pose: {x: 0.285, y: 0.3, z: 1.05}, color: "#33353a", solid: false}
