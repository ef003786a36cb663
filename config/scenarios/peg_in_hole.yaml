format_version: 1
description: A peg goes into the hole that fits it. Give your own with part.mesh and fixture.mesh.
duration: 60
settings:
  part.mesh: [assembly.parts.part.mesh]
  part.unit: [assembly.parts.part.unit]
  part.material: [assembly.parts.part.material]
  part.target: [assembly.parts.part.target]
  fixture.mesh: [assembly.parts.fixture.mesh]
  fixture.unit: [assembly.parts.fixture.unit]
  fixture.material: [assembly.parts.fixture.material]
  mode: [assembly.mode]
  sleeves: [assembly.supports.sleeves]
  polygons: [assembly.supports.polygons]
  magnetism: [assembly.supports.magnetism]
  snap: [assembly.supports.snap]
  operator: [assembly.operator.present]
  push: [assembly.operator.push]

world:
  objects:
    table: {model: table}

assembly:
  mode: haptics
  parts:
    # 0.2 mm of clearance, and no chamfer.
    fixture:
      fixed: true
      rests_on: table
      hole_up: true
      material: aluminium
      shapes:
        - {size: [0.04, 0.04, 0.02]}
        - {kind: cylinder, size: [0.0102, 0.0102, 0.02], pose: {z: 0.005}, cut: true}
    part:
      beside: fixture
      into: fixture
      material: steel
      color: "#3f7fbf"
      shapes:
        - {kind: cylinder, size: [0.01, 0.01, 0.04]}
