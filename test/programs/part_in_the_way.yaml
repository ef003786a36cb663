# A person walks through the place where a part lies.
format_version: 1
duration: 4.5
stop_when_done: false
people:
  walker:
    pose: {x: 0, y: 0}
    tasks: [{do: walk_to, at: [3, 0, 0]}]
assembly:
  operator: {present: false}
  parts:
    crate:
      material: wood
      pose: {x: 1.2, z: 0.1}
      shapes: [{size: [0.2, 0.4, 0.2]}]
