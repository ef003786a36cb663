# A bedside cabinet.
format_version: 1
color: "#f2f2f0"
shapes:
  - {size: [0.38, 0.4, 0.5], pose: {z: 0.25}}
  - {size: [0.02, 0.12, 0.02], pose: {x: 0.195, z: 0.17}, color: "#33353a", solid: false}
  - {size: [0.02, 0.12, 0.02], pose: {x: 0.195, z: 0.39}, color: "#33353a", solid: false}
