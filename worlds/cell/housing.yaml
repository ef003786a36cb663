# A cast part for one hand, with a screw in its face towards -x.
format_version: 1
mass: 1.2
color: "#c2502f"
shapes:
  - {size: [0.12, 0.07, 0.1], pose: {z: 0.05}}
  - {size: [0.002, 0.014, 0.014], pose: {x: -0.061, z: 0.075}, color: "#30343a", solid: false}
marks:
  screw: {kind: screw, pose: {x: -0.063, z: 0.075}}
