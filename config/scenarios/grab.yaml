format_version: 1
description: Two Pandas meet a carton from both sides at speed, and lift it between their pads.
duration: 10
settings:
  link: [arm_controller.link]
  delay: [arm_controller.delay]
  loss: [arm_controller.loss]
  gentle: [arm_controller.gentle]
  detail: [arms.left.detail, arms.right.detail]
  speed: [arm_controller.grab.speed]
physics: {engine: mujoco, tick: 0.001, step: 0.001}

world:
  objects:
    left_base: {model: work_stand, pose: {x: -0.1, y: 0.5, z: 0.6}}
    right_base: {model: work_stand, pose: {x: -0.1, y: -0.5, z: 0.6}}
    table:
      model: work_stand
      pose: {x: 0.45, z: 0.8}
      shapes:
        - {size: [0.3, 0.3, 0.04], pose: {z: -0.02}}
        - {size: [0.1, 0.1, 0.76], pose: {z: -0.42}, color: "#56606b"}
    carton:
      model: large_carton
      pose: {x: 0.45, z: 0.89}
      scatter: {x: 0.04, y: 0.03, yaw_deg: 10, mass: 0.25}

tracker:
  cameras: [[1.5, 0, 2], [-0.5, 0, 2]]

arms:
  left:
    model: impact_panda
    tool: {model: rubber_pad}
    pose: {y: 0.5, z: 0.6}
    rest: {panda_joint2: 0, panda_joint4: -2.1, panda_joint5: -1.4, panda_joint6: 1.5}
  right:
    model: impact_panda
    tool: {model: rubber_pad}
    pose: {y: -0.5, z: 0.6}
    rest: {panda_joint2: 0, panda_joint4: -2.1, panda_joint5: 1.4, panda_joint6: 1.5}

arm_controller:
  grab: {arms: [left, right], object: carton}

baseline: [arm_controller.gentle=true, duration=20]
