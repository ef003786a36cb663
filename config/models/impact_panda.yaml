format_version: 1
works_with: ">=0.1,<1"
# A torque-controlled Panda without its hand. Give it a `tool`.
# Noise, friction and stiffness are of the usual size for such an arm, and were not measured.
model: panda
tip: null
gripper: null
flange: panda_link8
control: torque
speed: 1
margin: 0.01
joint_noise: {position: 1.0e-5, velocity: 0.001, torque: 0.03}
levels:
  sensors:
    sensors: &sensors
      wrist: {kind: force_torque, link: panda_link8, linear_noise: 0.1, angular_noise: 0.005}
      imu: {kind: imu, link: panda_link8, linear_noise: 0.02, angular_noise: 0.002}
  friction:
    sensors: *sensors
    joints:
      panda_joint1: &big {friction: 0.4, damping: 0.2}
      panda_joint2: *big
      panda_joint3: *big
      panda_joint4: *big
      panda_joint5: &small {friction: 0.1, damping: 0.05}
      panda_joint6: *small
      panda_joint7: *small
  flexible:
    sensors: *sensors
    joints:
      panda_joint1: &stiff {<<: *big, rotor_inertia: 0.3, stiffness: 14000, spring_damping: 30}
      panda_joint2: *stiff
      panda_joint3: *stiff
      panda_joint4: *stiff
      panda_joint5: &soft {<<: *small, rotor_inertia: 0.08, stiffness: 7000, spring_damping: 8}
      panda_joint6: *soft
      panda_joint7: *soft
