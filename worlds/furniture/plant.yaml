# A plant in a pot.
format_version: 1
color: "#3f7d44"
shapes:
  - {kind: cylinder, size: [0.3, 0.3, 0.34], pose: {z: 0.17}, color: "#f2f2f0"}
  - {kind: cylinder, size: [0.03, 0.03, 0.4], pose: {z: 0.54}, color: "#4d4a2c", solid: false}
  - {kind: ellipsoid, size: [0.42, 0.42, 0.5], pose: {z: 0.85}, solid: false}
  - {kind: ellipsoid, size: [0.3, 0.3, 0.4], pose: {x: 0.06, y: -0.05, z: 1.12}, color: "#55964f", solid: false}
