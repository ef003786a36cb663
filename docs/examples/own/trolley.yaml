# ./tandem run floorplan --set robots.robot.model=docs/examples/own/trolley.yaml
format_version: 1
urdf: trolley.urdf.xacro
radius: 0.28
height: 0.25
drive:
  kind: mecanum
  wheels: [front_left, front_right, rear_left, rear_right]
  wheel_radius: 0.05
  wheel_separation: 0.32
lidar: {link: laser, rays: 720}
camera: {link: base_link, pose: {x: 0.22, z: 0.1}, width: 320, height: 240}
navigation: {}
remap:
  namespace: /
  frame_prefix: ""
  topics: {scan: base_scan, camera/depth/image_raw: depth/image_rect_raw}
  frames: {odom: odom_combined}
