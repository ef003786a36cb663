format_version: 1
mass: 2.5
shapes:
  - size: [0.4, 0.4, 0.25]
    pose: {z: 0.125}
    color: "#aa7744"
