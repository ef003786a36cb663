format_version: 1
works_with: ">=0.1,<1"
# 0.6 m high. Its origin is in the middle of its top.
color: "#9aa3a8"
shapes:
  - {size: [0.4, 0.4, 0.04], pose: {z: -0.02}}
  - {size: [0.1, 0.1, 0.56], pose: {z: -0.32}, color: "#56606b"}
