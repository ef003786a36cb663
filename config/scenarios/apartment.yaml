format_version: 1
description: A care robot searches a flat for its resident, who may have fallen.
duration: 300
time_of_day: random
physics: {step: 0.01}

world:
  model: apartment
  objects:
    cup: {model: cup, attach_to: robot/tray, pose: {z: 0.012}}

robots:
  robot:
    model: care_robot
    pose: {x: 4.3, y: 6.25, yaw_deg: -70}
    search: {}

people:
  resident:
    height: 1.66
    speed: 0.7
    gait: elderly
    fall: {probability: 0.5}
    routine:
      rooms:
        "06:30": {bedroom: 35, bathroom: 35, kitchen: 20, living_room: 5, hall: 5}
        "08:00": {kitchen: 55, living_room: 25, bathroom: 10, bedroom: 5, hall: 5}
        "09:30": {living_room: 65, kitchen: 15, bathroom: 8, bedroom: 7, hall: 5}
        "12:00": {kitchen: 60, living_room: 25, bathroom: 7, bedroom: 4, hall: 4}
        "13:30": {living_room: 50, bedroom: 35, bathroom: 6, kitchen: 6, hall: 3}
        "17:30": {kitchen: 50, living_room: 35, bathroom: 7, bedroom: 4, hall: 4}
        "19:00": {living_room: 75, kitchen: 8, bathroom: 8, bedroom: 6, hall: 3}
        "22:00": {bedroom: 85, bathroom: 9, living_room: 2, kitchen: 2, hall: 2}
