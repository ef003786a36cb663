# A light laundry basket.
format_version: 1
mass: 2
color: "#8fa3ad"
shapes:
  - {size: [0.34, 0.34, 0.5], pose: {z: 0.25}}
  - {size: [0.36, 0.36, 0.03], pose: {z: 0.495}, color: "#f2f2f0", solid: false}
