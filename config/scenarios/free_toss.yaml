format_version: 1
description: A carton that has just been let go flies onto a running conveyor and comes to rest there.
duration: 5
settings:
  release.height: [world.objects.carton.pose.z]
  release.pitch_deg: [world.objects.carton.pose.pitch_deg]
  release.x: [world.objects.carton.velocity.x]
  release.y: [world.objects.carton.velocity.y]
  release.z: [world.objects.carton.velocity.z]
  release.about_y: [world.objects.carton.velocity.about_y]
  belt.speed: [world.objects.belt.belt.speed]
physics: {engine: mujoco, step: 0.001}

world:
  objects:
    carton: {model: small_carton, pose: {x: 0.7, z: 0.9}, velocity: {x: 1.5, z: 0.8}}
    belt: {model: fast_conveyor, pose: {x: 1.05, z: 0.35}}

early_exits:
  fallen_below_floor: {height: 0.2}
  zero_relative_conveyor_velocity: {}
