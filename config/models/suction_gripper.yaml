format_version: 1
works_with: ">=0.1,<1"
# One bellows cup of 4 cm on a 12 cm stem. It holds 75 N.
urdf: ../../urdf/suction_gripper.urdf
tcp: cup_lip
suction: {radius: 0.02, vacuum: 60000}
