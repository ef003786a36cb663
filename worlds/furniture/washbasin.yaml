# A basin on a cabinet, below a mirror.
format_version: 1
color: "#fafcfd"
shapes:
  - {size: [0.42, 0.7, 0.74], pose: {z: 0.37}, color: "#b99a5f"}
  - {size: [0.46, 0.72, 0.1], pose: {x: 0.01, z: 0.79}, solid: false}
  - {kind: cylinder, size: [0.28, 0.44, 0.01], pose: {x: 0.03, z: 0.845}, color: "#c5d3dc", solid: false}
  - {kind: cylinder, size: [0.03, 0.03, 0.14], pose: {x: -0.16, z: 0.91}, color: "#aeb4ba", solid: false}
  - {size: [0.02, 0.6, 0.7], pose: {x: -0.2, z: 1.5}, color: "#bcd6e4", solid: false}
