# A bath, entered from +x.
format_version: 1
color: "#fafcfd"
shapes:
  - {size: [0.72, 1.7, 0.2], pose: {z: 0.1}}
  - {size: [0.07, 1.7, 0.35], pose: {x: -0.325, z: 0.375}}
  - {size: [0.07, 1.7, 0.35], pose: {x: 0.325, z: 0.375}}
  - {size: [0.58, 0.08, 0.35], pose: {y: -0.81, z: 0.375}}
  - {size: [0.58, 0.08, 0.35], pose: {y: 0.81, z: 0.375}}
  - {size: [0.04, 0.16, 0.04], pose: {y: -0.76, z: 0.64}, color: "#aeb4ba", solid: false}
