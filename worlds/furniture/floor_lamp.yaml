# A standing lamp.
format_version: 1
color: "#f4efc8"
shapes:
  - {kind: cylinder, size: [0.28, 0.28, 0.14], pose: {z: 0.07}, color: "#33353a"}
  - {kind: cylinder, size: [0.03, 0.03, 1.2], pose: {z: 0.74}, color: "#33353a"}
  - {kind: cylinder, size: [0.36, 0.36, 0.28], pose: {z: 1.48}, solid: false}
