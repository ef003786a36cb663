# A flat of 9.0 by 6.8 m. The origin is the living room's outer corner.
format_version: 1
walls:
  south:
    start: [0, 0]
    end: [9, 0]
    openings:
      - {kind: window, at: 1.5, width: 1.6}
      - {kind: window, at: 3.8, width: 1.2}
      - {kind: window, at: 7.1, width: 1.6}
  east: {start: [9, 0], end: [9, 6.8], openings: [{kind: window, at: 5.8, width: 0.8}]}
  north: {start: [0, 6.8], end: [9, 6.8]}
  west: {start: [0, 0], end: [0, 6.8], openings: [{kind: window, at: 4.95, width: 1.2}]}
  middle: {start: [0, 3.9], end: [9, 3.9], openings: [{at: 2.5, width: 1.1}, {at: 4.2}, {at: 5.9}]}
  bedroom: {start: [5.2, 0], end: [5.2, 3.9], color: "#d5dfe2"}
  kitchen: {start: [3.4, 3.9], end: [3.4, 6.8], openings: [{at: 1.2}]}
  bathroom: {start: [6.6, 3.9], end: [6.6, 6.8], openings: [{at: 1.2}]}

rooms:
  living_room:
    outline: [[0, 0], [5.2, 0], [5.2, 3.9], [0, 3.9]]
    floor_color: "#c2ad7c"
    viewpoints: [[3.8, 2.9], [1.7, 2.9]]
  bedroom:
    outline: [[5.2, 0], [9, 0], [9, 3.9], [5.2, 3.9]]
    floor_color: "#a9adb8"
    viewpoints: [[6.2, 2.9], [6.3, 0.8]]
  kitchen:
    outline: [[0, 3.9], [3.4, 3.9], [3.4, 6.8], [0, 6.8]]
    floor_color: "#cfd2c8"
    viewpoints: [[2.6, 5.1]]
  hall:
    outline: [[3.4, 3.9], [6.6, 3.9], [6.6, 6.8], [3.4, 6.8]]
    floor_color: "#a89a72"
    viewpoints: [[4.6, 5.5]]
  bathroom:
    outline: [[6.6, 3.9], [9, 3.9], [9, 6.8], [6.6, 6.8]]
    floor_color: "#a8c4cc"
    viewpoints: [[7.0, 5.1]]

objects:
  sofa: {model: sofa, pose: {x: 2.75, y: 1.1, yaw_deg: 180}}
  rug: {model: rug, pose: {x: 1.45, y: 1.3}}
  coffee_table: {model: coffee_table, pose: {x: 1.1, y: 1.1}}
  tv_stand: {model: tv_stand, pose: {x: 0.25, y: 1.3}}
  armchair: {model: armchair, pose: {x: 0.62, y: 3.2, yaw_deg: -30}}
  floor_lamp: {model: floor_lamp, pose: {x: 0.28, y: 0.28}}
  bookshelf: {model: bookshelf, pose: {x: 4.99, y: 1.6, yaw_deg: 180}}
  plant: {model: plant, pose: {x: 4.85, y: 0.35}}
  pouf: {model: pouf, pose: {x: 3.6, y: 0.4}}
  picture: {model: picture, pose: {x: 1.0, y: 3.84, z: 1.55, yaw_deg: -90}}
  living_room_door: {model: door, pose: {x: 4.72, y: 3.82, yaw_deg: 205}}

  bed: {model: bed, pose: {x: 7.89, y: 1.8, yaw_deg: 180}}
  left_nightstand: {model: nightstand, pose: {x: 8.75, y: 0.85, yaw_deg: 180}}
  right_nightstand: {model: nightstand, pose: {x: 8.75, y: 2.75, yaw_deg: 180}}
  left_lamp: {model: table_lamp, attach_to: left_nightstand, pose: {z: 0.5}}
  right_lamp: {model: table_lamp, attach_to: right_nightstand, pose: {z: 0.5}}
  wardrobe: {model: wardrobe, pose: {x: 8.18, y: 3.58, yaw_deg: -90}}
  bedroom_chair: {model: chair, pose: {x: 5.52, y: 1.7}}
  bedroom_picture: {model: picture, pose: {x: 8.94, y: 1.8, z: 1.55, yaw_deg: 180}}
  bedroom_door: {model: door, pose: {x: 5.39, y: 3.82, yaw_deg: 176}}

  counter: {model: counter, pose: {x: 1.32, y: 6.45, yaw_deg: -90}}
  fridge: {model: fridge, pose: {x: 2.95, y: 6.44, yaw_deg: -90}}
  table: {model: table, pose: {x: 0.42, y: 4.95}}
  near_chair: {model: chair, pose: {x: 0.62, y: 4.28, yaw_deg: 10}}
  far_chair: {model: chair, pose: {x: 0.62, y: 5.62, yaw_deg: -10}}

  front_door: {model: door, pose: {x: 4.9, y: 6.73, yaw_deg: -90}}
  bench: {model: bench, pose: {x: 6.34, y: 6.2, yaw_deg: 180}}
  coat_rack: {model: coat_rack, pose: {x: 3.61, y: 6.3}}

  bathtub: {model: bathtub, pose: {x: 8.58, y: 5.89, yaw_deg: 180}}
  toilet: {model: toilet, pose: {x: 8.62, y: 4.45, yaw_deg: 180}}
  washbasin: {model: washbasin, pose: {x: 7.6, y: 6.53, yaw_deg: -90}}
  basket: {model: basket, pose: {x: 6.9, y: 4.2}}
  bathroom_door: {model: door, pose: {x: 6.72, y: 5.62}}
