# A small dining table.
format_version: 1
color: "#b99a5f"
shapes:
  - {size: [0.05, 0.05, 0.71], pose: {x: -0.3, y: -0.33, z: 0.355}}
  - {size: [0.05, 0.05, 0.71], pose: {x: -0.3, y: 0.33, z: 0.355}}
  - {size: [0.05, 0.05, 0.71], pose: {x: 0.3, y: -0.33, z: 0.355}}
  - {size: [0.05, 0.05, 0.71], pose: {x: 0.3, y: 0.33, z: 0.355}}
  - {size: [0.7, 0.76, 0.04], pose: {z: 0.73}}
