# Frozen: every later release must read this file to the same values. Never edit it.
format_version: 1
name: version_1
description: Uses each feature of the first format.
seed: 7
duration: 60
stop_when_done: false
time_of_day: 08:30
physics: {engine: gazebo, step: 2e-3, tick: 0.02}
world:
  wall_height: 2.5
  walls:
    south:
      start: [0, 0]
      end: [6, 0]
      thickness: 0.12
      color: "#eeeeee"
      openings: [{at: 1}, {kind: window, at: 4, width: 1.2}]
  rooms:
    studio: {outline: [[0, 0], [6, 0], [6, 5], [0, 5]], floor_color: "#c0b090", viewpoints: [[3, 2]]}
  objects:
    sofa: {model: sofa, pose: {x: 1, y: 3.5}}
    stool:
      pose: {x: 5, y: 4, yaw_deg: 90}
      color: "#885522"
      shapes: [{kind: cylinder, size: [0.4, 0.4, 0.45], pose: {z: 0.225}, solid: true}]
      places: [{kind: seat, pose: {z: 0.45}}]
    ball:
      attach_to: robot/tray
      pose: {z: 0.06}
      mass: 0.1
      shapes: [{kind: ellipsoid, size: [0.08, 0.08, 0.08], color: "#ff0000"}]
robots:
  robot:
    model: care_robot
    pose: {x: 3, y: 1}
    drive: {max_speed: 0.4, max_turn_rate: 1, acceleration: 0.8, odometry_noise: 0.01}
    lidar: {rays: 180, rate: 5, range: 8, noise: 0.02}
    camera: {width: 320, height: 240, fov_deg: 60, rate: 2, range: 6, color_noise: 1, depth_noise: 0}
    search: {strategy: nearest, rounds: 1, answer_wait: 3, questions: 2, care_time: 5}
  courier:
    model: care_robot
    urdf: tandem:urdf/care_robot.urdf
    pose: {x: 5, y: 1}
    camera: null
    tour: {goals: [[5, 2.5], [4, 3]], count: 2, leg: [1, 4]}
people:
  resident:
    present: yes
    height: 1.6
    speed: 0.8
    looks: {skin: "#8d5a3b", hair: "#222222", top: "#aa3333", trousers: "#333333", shoes: "#111111"}
    pose: {x: 3, y: 4}
    routine: {rooms: {"00:00": {studio: 1}}, room_names: {Lounge: studio, Garden: null}}
    room: studio
    posture: standing
    stay: [10, 20]
    fall: {probability: 1, at: 2, behind_furniture: 0, get_up_after: 30}
    answers: no
