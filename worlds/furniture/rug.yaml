# A rug, thin enough to drive over.
format_version: 1
color: "#aab6c4"
shapes:
  - {size: [1.5, 2.1, 0.005], pose: {z: 0.003}, solid: false}
  - {size: [1.3, 1.9, 0.007], pose: {z: 0.004}, color: "#d5dbe2", solid: false}
