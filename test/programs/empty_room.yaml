# The cheapest run that has nodes: a robot with no sensors, and nothing else.
format_version: 1
duration: 3600
physics: {step: 0.01}
robots:
  robot: {model: care_robot, camera: null, lidar: null, navigation: null, pose: {x: 0, y: 0}}
