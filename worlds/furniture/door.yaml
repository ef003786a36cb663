# A door leaf that runs along y from its hinge.
format_version: 1
color: "#f2f2f0"
shapes:
  - {size: [0.04, 0.86, 2.02], pose: {y: 0.43, z: 1.01}}
  - {size: [0.12, 0.11, 0.02], pose: {y: 0.77, z: 1.04}, color: "#aeb4ba", solid: false}
  - {size: [0.046, 0.56, 0.7], pose: {y: 0.41, z: 0.55}, color: "#e2e4e2", solid: false}
  - {size: [0.046, 0.56, 0.75], pose: {y: 0.41, z: 1.475}, color: "#e2e4e2", solid: false}
