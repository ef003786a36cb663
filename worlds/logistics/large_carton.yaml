format_version: 1
works_with: ">=0.1,<1"
model: small_carton
mass: 1.2
shapes:
  - size: [0.2, 0.24, 0.18]
