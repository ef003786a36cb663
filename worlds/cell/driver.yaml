# A screwdriver that lies along x, with its bit ahead. It is gripped from the side.
format_version: 1
mass: 0.2
color: "#e3b81e"
shapes:
  - {size: [0.11, 0.032, 0.032], pose: {z: 0.016}}
  - {size: [0.12, 0.007, 0.007], pose: {x: 0.115, z: 0.016}, color: "#30343a"}
marks:
  right_hand: {kind: grip, hand: right, pose: {z: 0.016, roll_deg: -25}}
  left_hand: {kind: grip, hand: left, pose: {z: 0.016, roll_deg: 25}}
  bit: {kind: tip, pose: {x: 0.175, z: 0.016}}
