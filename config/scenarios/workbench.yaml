format_version: 1
description: A worker moves three parts from a shelf to a bench, and fastens them.
duration: 180
settings:
  worker.height: [people.worker.height]
  shelf.height: [world.objects.shelf.pose.z]

world:
  walls:
    north: {start: [0, 4], end: [4.5, 4]}
    east: {start: [4.5, 0], end: [4.5, 4]}
  rooms:
    cell: {outline: [[0, 0], [4.5, 0], [4.5, 4], [0, 4]], floor_color: "#9aa3a8"}
  objects:
    uprights: {model: shelf_uprights, pose: {x: 1.8, y: 3.75, yaw_deg: 90}}
    shelf: {model: shelf_board, pose: {x: 1.8, y: 3.75, z: 1.2, yaw_deg: 90}}
    part_1: {model: housing, attach_to: shelf, pose: {x: -0.07, y: 0.28}}
    part_2: {model: housing, attach_to: shelf, pose: {x: -0.07}}
    part_3: {model: housing, attach_to: shelf, pose: {x: -0.07, y: -0.28}}
    bench: {model: bench_with_jigs, pose: {x: 4.05, y: 2.0}}
    driver: {model: driver, attach_to: bench, pose: {x: -0.26, y: -0.5, z: 1.05}}

people:
  worker:
    height: 1.75
    speed: 1.1
    pose: {x: 2.2, y: 1.8, yaw_deg: 100}
    looks: {top: "#3f6b4f", hair: "#3a2a20"}
    tasks:
      - {do: pick, object: part_1}
      - {do: place, target: bench/jig_1}
      - {do: pick, object: part_2}
      - {do: place, target: bench/jig_2}
      - {do: pick, object: part_3}
      - {do: place, target: bench/jig_3}
      - {do: pick, object: driver}
      - {do: fasten, target: part_1}
      - {do: fasten, target: part_2}
      - {do: fasten, target: part_3}
      - {do: place, target: bench/driver}
      - {do: idle}
