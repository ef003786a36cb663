# The two posts on which a shelf_board hangs.
format_version: 1
color: "#2f6f9f"
shapes:
  - {size: [0.04, 0.05, 2.3], pose: {x: 0.17, y: -0.45, z: 1.15}}
  - {size: [0.04, 0.05, 2.3], pose: {x: 0.17, y: 0.45, z: 1.15}}
