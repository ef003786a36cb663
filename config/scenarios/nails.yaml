format_version: 1
description: Two large and two small nails go into a block, by sight, with or without supports.
duration: 150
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
  mode: sight
  wireframe: false
  supports: {snap: true}
  parts:
    block:
      fixed: true
      rests_on: table
      material: wood
      shapes:
        - {size: [0.06, 0.16, 0.06]}
        - {kind: cylinder, size: [0.0084, 0.0084, 0.06], pose: {y: -0.06, z: 0.008}, cut: true}
        - {kind: cylinder, size: [0.0084, 0.0084, 0.06], pose: {y: -0.02, z: 0.008}, cut: true}
        - {kind: cylinder, size: [0.0044, 0.0044, 0.06], pose: {y: 0.02, z: 0.028}, cut: true}
        - {kind: cylinder, size: [0.0044, 0.0044, 0.06], pose: {y: 0.06, z: 0.028}, cut: true}
    large_1:
      rests_on: table
      into: block
      pose: {x: -0.09, y: -0.06, pitch_deg: 90}
      shapes: &large
        - {kind: cylinder, size: [0.016, 0.016, 0.003], pose: {z: 0.0015}}
        - {kind: cylinder, size: [0.008, 0.008, 0.043], pose: {z: -0.0205}}
        - {kind: cylinder, size: [0.001, 0.001, 0.008], top: [0.008, 0.008], pose: {z: -0.046}}
    large_2:
      rests_on: table
      into: block
      pose: {x: -0.09, y: -0.02, pitch_deg: 90}
      shapes: *large
    small_1:
      rests_on: table
      into: block
      pose: {x: -0.09, y: 0.02, pitch_deg: 90}
      shapes: &small
        - {kind: cylinder, size: [0.008, 0.008, 0.002], pose: {z: 0.001}}
        - {kind: cylinder, size: [0.004, 0.004, 0.027], pose: {z: -0.0125}}
        - {kind: cylinder, size: [0.0005, 0.0005, 0.004], top: [0.004, 0.004], pose: {z: -0.028}}
    small_2:
      rests_on: table
      into: block
      pose: {x: -0.09, y: 0.06, pitch_deg: 90}
      shapes: *small
