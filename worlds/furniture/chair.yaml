# A chair that stays where it is. With a mass and no places, it can be pushed.
format_version: 1
color: "#b99a5f"
shapes:
  - {size: [0.04, 0.04, 0.42], pose: {x: -0.19, y: -0.19, z: 0.21}}
  - {size: [0.04, 0.04, 0.42], pose: {x: -0.19, y: 0.19, z: 0.21}}
  - {size: [0.04, 0.04, 0.42], pose: {x: 0.19, y: -0.19, z: 0.21}}
  - {size: [0.04, 0.04, 0.42], pose: {x: 0.19, y: 0.19, z: 0.21}}
  - {size: [0.44, 0.44, 0.04], pose: {z: 0.44}}
  - {size: [0.03, 0.42, 0.16], pose: {x: -0.205, z: 0.8}}
  - {size: [0.03, 0.04, 0.26], pose: {x: -0.205, y: -0.19, z: 0.59}, solid: false}
  - {size: [0.03, 0.04, 0.26], pose: {x: -0.205, y: 0.19, z: 0.59}, solid: false}
places:
  - {kind: seat, pose: {z: 0.46}}
