format_version: 1
description: The letters I, L and T go into a frame, by sight, with haptics, or dropped under physics.
duration: 120
settings:
  mode: [assembly.mode]
  sleeves: [assembly.supports.sleeves]
  polygons: [assembly.supports.polygons]
  magnetism: [assembly.supports.magnetism]
  snap: [assembly.supports.snap]
  operator: [assembly.operator.present]

world:
  objects:
    table: {model: table}

assembly:
  mode: haptics
  parts:
    # Each pocket is 12 mm deep, with 1 mm of play all round and a chamfer of 2.4 mm.
    frame:
      fixed: true
      rests_on: table
      material: wood
      shapes:
        - {size: [0.09, 0.19, 0.02]}
        # I
        - {size: [0.062, 0.017, 0.02], pose: {x: 0, y: 0.065, z: 0.008}, cut: true}
        - size: [0.062, 0.017, 0.005]
          top: [0.068, 0.023]
          pose: {x: 0, y: 0.065, z: 0.0085}
          cut: true
        # L
        - {size: [0.062, 0.017, 0.02], pose: {x: 0, y: 0.0225, z: 0.008}, cut: true}
        - size: [0.062, 0.017, 0.005]
          top: [0.068, 0.023]
          pose: {x: 0, y: 0.0225, z: 0.0085}
          cut: true
        - {size: [0.017, 0.042, 0.02], pose: {x: -0.0225, y: 0.01, z: 0.008}, cut: true}
        - size: [0.017, 0.042, 0.005]
          top: [0.023, 0.048]
          pose: {x: -0.0225, y: 0.01, z: 0.0085}
          cut: true
        # T
        - {size: [0.062, 0.017, 0.02], pose: {x: 0, y: -0.055, z: 0.008}, cut: true}
        - size: [0.062, 0.017, 0.005]
          top: [0.068, 0.023]
          pose: {x: 0, y: -0.055, z: 0.0085}
          cut: true
        - {size: [0.017, 0.047, 0.02], pose: {x: 0.0225, y: -0.055, z: 0.008}, cut: true}
        - size: [0.017, 0.047, 0.005]
          top: [0.023, 0.053]
          pose: {x: 0.0225, y: -0.055, z: 0.0085}
          cut: true
    I:
      rests_on: table
      into: frame
      material: plastic
      color: "#c8483c"
      pose: {x: -0.12, y: 0.078, yaw_deg: 20}
      shapes:
        - {size: [0.06, 0.015, 0.012], pose: {x: 0, y: 0}}
    L:
      rests_on: table
      into: frame
      material: plastic
      color: "#3f7fbf"
      pose: {x: -0.12, y: 0.012, yaw_deg: -15}
      shapes:
        - {size: [0.06, 0.015, 0.012], pose: {x: 0, y: 0.0125}}
        - {size: [0.015, 0.04, 0.012], pose: {x: -0.0225, y: 0}}
    T:
      rests_on: table
      into: frame
      material: plastic
      color: "#4a9a57"
      pose: {x: -0.12, y: -0.066, yaw_deg: 25}
      shapes:
        - {size: [0.06, 0.015, 0.012], pose: {x: 0, y: 0}}
        - {size: [0.015, 0.045, 0.012], pose: {x: 0.0225, y: 0}}
