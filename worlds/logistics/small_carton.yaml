format_version: 1
works_with: ">=0.1,<1"
# Its origin is its centre, as in all the cartons.
mass: 0.3
material: cardboard
color: "#c89f68"
shapes:
  - size: [0.12, 0.09, 0.06]
