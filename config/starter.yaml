# A Tandem scenario. Lengths are metres, times seconds; x points east, y north and z up.
# Every key is in docs/reference.md, and `tandem check FILE` says what was understood.
format_version: 1
name: starter
duration: 90                 # the longest that the run may take

world:
  rooms:
    cell: {outline: [[0, 0], [6, 0], [6, 5], [0, 5]]}
  walls:                     # or `map: office.yaml`, for the walls of a ROS map
    north: {start: [0, 5], end: [6, 5]}
    east: {start: [6, 0], end: [6, 5]}
  objects:                   # a model is a name from the catalogue, or a file of your own
    rack: {model: shelf_uprights, pose: {x: 1.5, y: 4.7, yaw_deg: 90}}
    shelf: {model: shelf_board, attach_to: rack, pose: {z: 1.2}}
    part: {model: housing, attach_to: shelf, pose: {x: -0.07}}
    bench: {model: bench_with_jigs, pose: {x: 5.5, y: 3.5}}

people:
  worker:
    height: 1.75             # try: --set people.worker.height=1.55
    pose: {x: 2.0, y: 3.3}
    tasks:
      - {do: pick, object: part}
      - {do: place, target: bench/jig_1}

robots:
  robot:
    model: care_robot
    camera: null             # null removes what the model has
    pose: {x: 1.0, y: 1.0}
    tour: {goals: [[4.5, 1.5]]}

requirements:                # the run succeeds if all of these hold
  - actions_done == actions_total
  - goals_reached == goals_total
  - person_contacts == 0
