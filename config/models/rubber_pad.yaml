format_version: 1
works_with: ">=0.1,<1"
# A flat pad of 7 by 7 cm, for holding a box between two arms.
urdf: ../../urdf/rubber_pad.urdf
tcp: pad_face
material: rubber
contacts:
  cardboard: {friction: 0.8}
