# A cupboard for shoes with coats above.
format_version: 1
color: "#f2f2f0"
shapes:
  - {size: [0.3, 0.8, 0.5], pose: {z: 0.25}}
  - {size: [0.03, 0.8, 0.08], pose: {x: -0.135, z: 1.74}, color: "#b99a5f", solid: false}
  - {kind: ellipsoid, size: [0.16, 0.36, 0.95], pose: {x: -0.05, y: -0.2, z: 1.255}, color: "#2f4f45", solid: false}
  - {kind: ellipsoid, size: [0.16, 0.32, 0.75], pose: {x: -0.05, y: 0.2, z: 1.355}, color: "#5a4a78", solid: false}
