# A board whose origin is the middle of its upper face, so that its z is its height.
format_version: 1
color: "#d8dce2"
shapes:
  - {size: [0.3, 1.0, 0.025], pose: {z: -0.0125}}
  - {size: [0.26, 0.02, 0.04], pose: {x: 0.02, y: -0.45, z: -0.045}, color: "#e07b1f"}
  - {size: [0.26, 0.02, 0.04], pose: {x: 0.02, y: 0.45, z: -0.045}, color: "#e07b1f"}
