format_version: 1
works_with: ">=0.1,<1"
# The cube of the ContactNets tosses (Pfrommer, Halm and Posa, 2020), as its makers state it.
mass: 0.37
inertia: [0.00081, 0.00081, 0.00081]
color: "#a83232"
shapes:
  - size: [0.1048, 0.1048, 0.1048]
