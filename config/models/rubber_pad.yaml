format_version: 1
works_with: ">=0.1,<1"
# A flat pad of 7 by 7 cm, for holding a box between two arms.
urdf: ../../urdf/rubber_pad.urdf
tcp: pad_face
material: rubber
contacts:
  # It gives by a few tenths of a millimetre.
  cardboard:
    friction: 0.8
    mujoco: {stiffness: 40000, damping: 400, friction_damping: 4000, impedance: 0.8, full_impedance: 0.95}
