# A low table.
format_version: 1
color: "#b99a5f"
shapes:
  - {size: [0.04, 0.04, 0.37], pose: {x: -0.19, y: -0.34, z: 0.185}}
  - {size: [0.04, 0.04, 0.37], pose: {x: -0.19, y: 0.34, z: 0.185}}
  - {size: [0.04, 0.04, 0.37], pose: {x: 0.19, y: -0.34, z: 0.185}}
  - {size: [0.04, 0.04, 0.37], pose: {x: 0.19, y: 0.34, z: 0.185}}
  - {size: [0.46, 0.76, 0.04], pose: {z: 0.39}}
  - {size: [0.2, 0.27, 0.03], pose: {y: 0.15, z: 0.425, yaw_deg: 15}, color: "#3f6ea5", solid: false}
