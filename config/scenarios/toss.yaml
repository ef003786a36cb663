format_version: 1
description: A Panda picks a carton by suction and throws it onto a running conveyor beyond its reach.
duration: 10
settings:
  link: [arm_controller.link]
  delay: [arm_controller.delay]
  loss: [arm_controller.loss]
  gentle: [arm_controller.gentle]
  detail: [arms.panda.detail]
  belt.speed: [world.objects.belt.belt.speed]
  belt.distance: [world.objects.belt.pose.x]
physics: {engine: mujoco, tick: 0.001, step: 0.001}

world:
  objects:
    base: {model: work_stand, pose: {x: -0.1, z: 0.6}}
    table: {model: work_stand, pose: {x: 0.35, y: -0.42, z: 0.6}}
    carton:
      model: small_carton
      pose: {x: 0.35, y: -0.4, z: 0.63}
      scatter: {x: 0.06, y: 0.06, yaw_deg: 30, mass: 0.2}
    belt: {model: fast_conveyor, pose: {x: 1.05, z: 0.35}}

tracker:
  cameras: [[1.2, -1, 2], [-0.5, -1, 2], [0.8, 1, 2]]

arms:
  panda: {model: impact_panda, tool: {model: suction_gripper}, pose: {z: 0.6}}

arm_controller:
  toss: {arm: panda, object: carton, onto: belt, target: [0.25, 0]}
  settle: 1.5

early_exits:
  fallen_below_floor: {height: 0.2}
  zero_relative_conveyor_velocity: {}

# Without a throw, the conveyor has to be within reach, and to stand while it is loaded.
baseline:
  - arm_controller.gentle=true
  - world.objects.belt.belt.speed=0
  - "world.objects.belt.pose={x: 0.3, y: 0.2, z: 0.55}"
  - duration=20
