# A fridge and freezer.
format_version: 1
color: "#dfe3e6"
shapes:
  - {size: [0.6, 0.6, 1.8], pose: {z: 0.9}}
  - {size: [0.01, 0.6, 0.012], pose: {x: 0.3, z: 0.706}, color: "#33353a", solid: false}
  - {size: [0.03, 0.02, 0.28], pose: {x: 0.315, y: -0.23, z: 0.5}, color: "#aeb4ba", solid: false}
  - {size: [0.03, 0.02, 0.28], pose: {x: 0.315, y: -0.23, z: 0.99}, color: "#aeb4ba", solid: false}
