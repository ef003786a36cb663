description: Zelle Süd
duration: 12.5
time_of_day: "08:30"
physics: {step: 0.001}
world:
  walls:
    east: {start: [4, -2], end: [4, 2]}
  rooms:
    bay:
      outline: [[-1, -2], [4, -2], [4, 2], [-1, 2]]
  objects:
    crate:
      model: crate.yaml
      pose: {x: 2.5, y: 1.5}
people:
  worker:
    present: false
    height: 1.75
