# A shelf of books.
format_version: 1
color: "#b99a5f"
shapes:
  - {size: [0.3, 1.2, 0.4], pose: {z: 0.2}}
  - {size: [0.14, 1.2, 1.4], pose: {x: -0.08, z: 1.1}}
  - {size: [0.16, 0.03, 1.4], pose: {x: 0.07, y: -0.585, z: 1.1}, solid: false}
  - {size: [0.16, 0.03, 1.4], pose: {x: 0.07, y: 0.585, z: 1.1}, solid: false}
  - {size: [0.16, 1.14, 0.03], pose: {x: 0.07, z: 0.865}, solid: false}
  - {size: [0.16, 1.14, 0.03], pose: {x: 0.07, z: 1.315}, solid: false}
  - {size: [0.16, 1.14, 0.03], pose: {x: 0.07, z: 1.785}, solid: false}
  - {size: [0.14, 0.3, 0.3], pose: {x: 0.06, y: -0.4, z: 0.55}, color: "#3f6ea5", solid: false}
  - {size: [0.14, 0.25, 0.24], pose: {x: 0.06, y: -0.1, z: 0.52}, color: "#7a2f4a", solid: false}
  - {size: [0.14, 0.3, 0.28], pose: {x: 0.06, y: 0.35, z: 0.54}, color: "#5f8577", solid: false}
  - {size: [0.14, 0.22, 0.26], pose: {x: 0.06, y: -0.42, z: 1.01}, color: "#d9c14f", solid: false}
  - {size: [0.14, 0.4, 0.3], pose: {x: 0.06, y: 0.05, z: 1.03}, color: "#2f3e55", solid: false}
  - {size: [0.14, 0.25, 0.22], pose: {x: 0.06, y: -0.2, z: 1.44}, color: "#e9ecf2", solid: false}
  - {size: [0.14, 0.3, 0.28], pose: {x: 0.06, y: 0.38, z: 1.47}, color: "#3f6ea5", solid: false}
