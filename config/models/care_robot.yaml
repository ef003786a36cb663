# A differential-drive robot with lidar, pan-tilt colour and depth camera, bumper and tray.
format_version: 1
urdf: ../../urdf/care_robot.urdf
radius: 0.22
height: 1.25
drive:
  left_joint: left_wheel_joint
  right_joint: right_wheel_joint
  wheel_radius: 0.07
  wheel_separation: 0.3
  odometry_noise: 0.01
lidar: {link: lidar}
camera: {link: camera, pan_joint: head_pan, tilt_joint: head_tilt}
bumper: {link: base_link}
navigation: {}
