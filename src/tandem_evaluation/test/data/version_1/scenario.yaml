format_version: 1
name: studio
description: "A scripted run, frozen in the first format."
seed: 0
duration: 300.0
stop_when_done: true
time_of_day: "12:00"
physics: {engine: gazebo, step: 0.004, tick: 0.02}
world:
  wall_height: 2.4
  walls: {}
  rooms:
    studio:
      outline:
      - [-1.0, -1.0]
      - [6.0, -1.0]
      - [6.0, 4.0]
      - [-1.0, 4.0]
      floor_color: "#b9b4a5"
      viewpoints: []
  objects:
    crate:
      pose: {y: 3.0}
      color: "#b0b0b0"
      shapes:
      - size: [1.0, 1.0, 1.0]
        pose: {z: 0.5}
      places: []
robots:
  robot:
    urdf: "tandem:urdf/care_robot.urdf"
    pose: {}
    radius: 0.25
    height: 1.25
    drive: {left_joint: left_wheel_joint, right_joint: right_wheel_joint, wheel_radius: 0.07, 
        wheel_separation: 0.3, max_speed: 0.5, max_turn_rate: 1.5, acceleration: 1.0, odometry_noise: 
        0.01}
    lidar: {link: lidar, rays: 360, rate: 10.0, range: 12.0, noise: 0.01}
    camera: {link: camera, pan_joint: head_pan, tilt_joint: head_tilt, width: 640, height: 480, 
        fov_deg: 70.0, rate: 2.5, range: 8.0, color_noise: 1.5, depth_noise: 0.001}
    bumper: {link: base_link}
    navigation: {}
    search: {strategy: mdp, rounds: 2, answer_wait: 4.0, questions: 3, care_time: 1.0}
people:
  ann:
    present: true
    height: 1.7
    speed: 1.0
    looks:
      skin: "#dfa88c"
      hair: "#b8b8bc"
      top: "#4f7fa8"
      trousers: "#3c4257"
      shoes: "#2e2e33"
    stay: [60.0, 600.0]
    fall: {probability: 0.0, at: 0.5, behind_furniture: 0.3}
    answers: true
