format_version: 1
works_with: ">=0.1,<1"
# A torque-controlled UR10 without a gripper. Give it a `tool`.
model: ur10
tip: null
gripper: null
flange: tool0
control: torque
speed: 1
margin: 0.01
joint_noise: {position: 1.0e-5, velocity: 0.001, torque: 0.03}
