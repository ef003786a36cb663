format_version: 1
works_with: ">=0.1,<1"
# One finger on a parallelogram, against a fixed thumb. Its loop needs MuJoCo.
urdf: ../../urdf/linkage_gripper.urdf
tcp: linkage_tcp
joints:
  finger_joint: {passive: true}
  follower_joint: {passive: true}
loops:
  parallelogram: {link: follower, other: finger, point: [0, 0, 0.06]}
