# A kitchen counter with sink, cooker and wall cupboards.
format_version: 1
color: "#9db5a8"
shapes:
  - {size: [0.58, 2.5, 0.86], pose: {z: 0.43}}
  - {size: [0.62, 2.5, 0.04], pose: {x: 0.01, z: 0.88}, color: "#4a4d52", solid: false}
  - {size: [0.32, 2.5, 0.6], pose: {x: -0.13, z: 1.8}, color: "#f2f2f0"}
  - {size: [0.38, 0.5, 0.01], pose: {x: 0.02, y: -0.6, z: 0.905}, color: "#aeb4ba", solid: false}
  - {kind: cylinder, size: [0.03, 0.03, 0.25], pose: {x: -0.2, y: -0.6, z: 1.025}, color: "#aeb4ba", solid: false}
  - {size: [0.48, 0.56, 0.01], pose: {x: 0.02, y: 0.62, z: 0.905}, color: "#101820", solid: false}
  - {kind: cylinder, size: [0.2, 0.2, 0.13], pose: {x: 0.1, y: 0.5, z: 0.975}, color: "#aeb4ba", solid: false}
  - {size: [0.02, 0.56, 0.5], pose: {x: 0.29, y: 0.62, z: 0.5}, color: "#101820", solid: false}
  - {size: [0.03, 0.2, 0.02], pose: {x: 0.3, y: -1, z: 0.77}, color: "#aeb4ba", solid: false}
  - {size: [0.03, 0.2, 0.02], pose: {x: 0.3, y: -0.5, z: 0.77}, color: "#aeb4ba", solid: false}
  - {size: [0.03, 0.2, 0.02], pose: {x: 0.3, z: 0.77}, color: "#aeb4ba", solid: false}
  - {size: [0.03, 0.2, 0.02], pose: {x: 0.3, y: 0.62, z: 0.77}, color: "#aeb4ba", solid: false}
  - {size: [0.03, 0.2, 0.02], pose: {x: 0.3, y: 1.08, z: 0.77}, color: "#aeb4ba", solid: false}
  - {size: [0.01, 0.01, 0.6], pose: {x: 0.03, y: -0.62, z: 1.8}, color: "#33353a", solid: false}
  - {size: [0.01, 0.01, 0.6], pose: {x: 0.03, z: 1.8}, color: "#33353a", solid: false}
  - {size: [0.01, 0.01, 0.6], pose: {x: 0.03, y: 0.62, z: 1.8}, color: "#33353a", solid: false}
