# A cast part for one hand, with a screw in its top.
format_version: 1
mass: 1.2
color: "#c2502f"
shapes:
  - {size: [0.12, 0.07, 0.09], pose: {z: 0.045}}
  - {kind: cylinder, size: [0.014, 0.014, 0.004], pose: {z: 0.092}, color: "#30343a", solid: false}
marks:
  screw: {kind: screw, pose: {z: 0.094, pitch_deg: 90}}
