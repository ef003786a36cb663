# An in-line screwdriver that lies along y, with its bit towards -y.
format_version: 1
mass: 0.4
color: "#e3b81e"
shapes:
  - {size: [0.036, 0.15, 0.036], pose: {z: 0.018}}
  - {size: [0.008, 0.06, 0.008], pose: {y: -0.105, z: 0.018}, color: "#30343a"}
marks:
  handle: {kind: grip, hand: right, pose: {z: 0.018, roll_deg: -90}}
  handle_left: {kind: grip, hand: left, pose: {z: 0.018, roll_deg: 90, yaw_deg: 180}}
  bit: {kind: tip, pose: {y: -0.135, z: 0.018, yaw_deg: -90}}
