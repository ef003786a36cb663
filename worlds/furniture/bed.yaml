# A double bed with its head towards -x.
format_version: 1
color: "#b99a5f"
shapes:
  - {size: [2, 1.4, 0.28], pose: {z: 0.14}}
  - {size: [0.06, 1.4, 0.95], pose: {x: -1.02, z: 0.475}}
  - {size: [1.96, 1.36, 0.22], pose: {z: 0.39}, color: "#e9ecf2"}
  - {size: [0.7, 1.38, 0.2], pose: {x: 0.64, z: 0.41}, color: "#8a9fc4", solid: false}
  - {kind: ellipsoid, size: [0.38, 0.58, 0.12], pose: {x: -0.76, y: -0.34, z: 0.51}, color: "#ffffff", solid: false}
  - {kind: ellipsoid, size: [0.38, 0.58, 0.12], pose: {x: -0.76, y: 0.34, z: 0.51}, color: "#ffffff", solid: false}
places:
  - {kind: bed, pose: {x: 0.02, y: -0.3, z: 0.5}}
  - {kind: bed, pose: {x: 0.02, y: 0.3, z: 0.5}}
