# A work bench, 0.95 m high, with three jigs and a stand for a driver. One works at it facing +x.
format_version: 1
color: "#56606e"
shapes:
  - {size: [0.7, 1.6, 0.04], pose: {z: 0.93}, color: "#c9a66b"}
  - {size: [0.05, 0.05, 0.91], pose: {x: -0.29, y: -0.74, z: 0.455}}
  - {size: [0.05, 0.05, 0.91], pose: {x: -0.29, y: 0.74, z: 0.455}}
  - {size: [0.05, 0.05, 0.91], pose: {x: 0.29, y: -0.74, z: 0.455}}
  - {size: [0.05, 0.05, 0.91], pose: {x: 0.29, y: 0.74, z: 0.455}}
  - {size: [0.03, 1.43, 0.08], pose: {x: 0.29, z: 0.25}}
  - {size: [0.16, 0.12, 0.04], pose: {x: -0.2, y: 0.4, z: 0.97}, color: "#2f6f9f"}
  - {size: [0.16, 0.12, 0.04], pose: {x: -0.2, y: 0.1, z: 0.97}, color: "#2f6f9f"}
  - {size: [0.16, 0.12, 0.04], pose: {x: -0.2, y: -0.2, z: 0.97}, color: "#2f6f9f"}
  - {size: [0.12, 0.036, 0.1], pose: {x: -0.26, y: -0.5, z: 1.0}, color: "#2f6f9f"}
marks:
  jig_1: {kind: rest, pose: {x: -0.2, y: 0.4, z: 0.99}}
  jig_2: {kind: rest, pose: {x: -0.2, y: 0.1, z: 0.99}}
  jig_3: {kind: rest, pose: {x: -0.2, y: -0.2, z: 0.99}}
  driver: {kind: rest, pose: {x: -0.26, y: -0.5, z: 1.05}}
