# A lamp to put on something.
format_version: 1
color: "#f4efc8"
shapes:
  - {kind: cylinder, size: [0.05, 0.05, 0.2], pose: {z: 0.1}, color: "#33353a", solid: false}
  - {kind: cylinder, size: [0.2, 0.2, 0.16], pose: {z: 0.28}, solid: false}
