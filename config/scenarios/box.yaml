format_version: 1
description: A Panda packs four cartons tightly into a tote, by pushing each against what is there.
duration: 25
settings:
  link: [arm_controller.link]
  delay: [arm_controller.delay]
  loss: [arm_controller.loss]
  gentle: [arm_controller.gentle]
  detail: [arms.panda.detail]
physics: {engine: mujoco, tick: 0.001, step: 0.001}

world:
  objects:
    base: {model: work_stand, pose: {x: -0.1, z: 0.6}}
    table: {model: work_stand, pose: {x: 0.45, y: -0.24, z: 0.6}}
    tote_stand: {model: work_stand, pose: {x: 0.45, y: 0.2, z: 0.58}}
    tote: {model: tote, pose: {x: 0.45, y: 0.17, z: 0.6}, scatter: {x: 0.005, y: 0.005}}
    carton_1:
      model: small_carton
      pose: {x: 0.54, y: -0.15, z: 0.63}
      scatter: &scatter {x: 0.015, y: 0.012, yaw_deg: 15, mass: 0.2}
    carton_2: {model: small_carton, pose: {x: 0.36, y: -0.15, z: 0.63}, scatter: *scatter}
    carton_3: {model: small_carton, pose: {x: 0.54, y: -0.31, z: 0.63}, scatter: *scatter}
    carton_4: {model: small_carton, pose: {x: 0.36, y: -0.31, z: 0.63}, scatter: *scatter}

tracker:
  cameras: [[1, -0.5, 2], [0.8, 0.5, 2], [0.2, 0.7, 2], [0.1, -0.8, 2]]

arms:
  panda: {model: impact_panda, tool: {model: suction_gripper}, pose: {z: 0.6}}

arm_controller:
  box: {arm: panda, items: [carton_1, carton_2, carton_3, carton_4], into: tote, inside: [0.256, 0.196]}

baseline: [arm_controller.gentle=true, duration=60]
