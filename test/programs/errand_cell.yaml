# A small room with a robot, and a worker whose agent waits before its errand.
format_version: 1
description: <img src=x onerror="alert(1)"> & <b>more</b>
duration: 600
stop_when_done: false
physics: {step: 0.01}
settings:
  worker.height: [people.worker.height]
world:
  walls:
    south: {start: [0, 0], end: [6, 0]}
    east: {start: [6, 0], end: [6, 5]}
    north: {start: [6, 5], end: [0, 5]}
    west: {start: [0, 5], end: [0, 0]}
  rooms:
    room: {outline: [[0, 0], [6, 0], [6, 5], [0, 5]]}
  objects:
    stand: {model: nightstand, pose: {x: 5.5, y: 4.5}}
    lamp: {model: table_lamp, attach_to: stand, pose: {z: 0.5}}
    plant: {model: plant, pose: {x: 3, y: 4.6}}
    pouf: {model: pouf, pose: {x: 5.5, y: 3.6}}
robots:
  robot: {model: care_robot, camera: null, pose: {x: 1, y: 1}, lidar: {rays: 180}}
people:
  worker: {pose: {x: 1, y: 3.5}, speed: 1.3, tasks: []}
behaviours: [errand_cell.ttl]
agents:
  worker: {body: worker, tree: Errand}
