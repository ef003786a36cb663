format_version: 1
description: A robot drives to seeded goals among walking people, in walls raised from a ROS map.
duration: 600
physics: {step: 0.01}

world:
  map: ../../worlds/maps/day_centre.yaml

robots:
  robot: {model: lidar_robot, navigation: {map: world}, tour: {}}

people:
  walker_1: {height: 1.78, speed: 1.1, stay: [1, 5], looks: {top: "#b5533c", hair: "#3a2a20"}}
  walker_2: {height: 1.62, speed: 0.9, stay: [1, 5], looks: {top: "#4d8a57", skin: "#8d5a3c"}}
  walker_3: {height: 1.7, speed: 0.7, stay: [2, 6]}
  walker_4: {height: 1.86, speed: 1.2, stay: [1, 4], looks: {top: "#c9a33b", hair: "#1c1c1e"}}
