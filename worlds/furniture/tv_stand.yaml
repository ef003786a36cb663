# A low cabinet with a television.
format_version: 1
color: "#f2f2f0"
shapes:
  - {size: [0.38, 1.4, 0.45], pose: {z: 0.225}}
  - {size: [0.18, 0.36, 0.06], pose: {z: 0.48}, color: "#33353a", solid: false}
  - {size: [0.04, 1.05, 0.6], pose: {z: 0.8}, color: "#33353a", solid: false}
  - {size: [0.01, 1, 0.55], pose: {x: 0.02, z: 0.8}, color: "#101820", solid: false}
  - {size: [0.02, 0.66, 0.35], pose: {x: 0.195, y: -0.34, z: 0.225}, color: "#b99a5f", solid: false}
  - {size: [0.02, 0.66, 0.35], pose: {x: 0.195, y: 0.34, z: 0.225}, color: "#b99a5f", solid: false}
