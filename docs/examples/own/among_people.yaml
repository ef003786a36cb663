# A hall in which two people cross the robot's way.
format_version: 1
duration: 120
physics: {step: 0.01}
world:
  map: hall.yaml
robots:
  robot:
    model: lidar_robot
    pose: {x: 1.0, y: 1.2}
    navigation: {map: world}
    tour: {goals: [[5.0, 3.8], [1.2, 3.8]]}
people:
  first: {pose: {x: 4.8, y: 1.0}, tasks: [{do: walk_to, pose: {x: 0.6, y: 2.6}}]}
  second: {pose: {x: 2.5, y: 4.4}, tasks: [{do: idle, seconds: 5}, {do: walk_to, pose: {x: 5.2, y: 1.0}}]}
requirements:
  - goals_reached == goals_total
  - person_contacts == 0
