<?xml version="1.0"?>
<package format="3">
  <name>tandem_human</name>
  <version>0.1.0</version>
  <description>The human body, motion capture and motion synthesis.</description>
  <maintainer email="tandem@example.org">The Tandem project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tandem_core</exec_depend>
  <exec_depend>tandem_geometry</exec_depend>
  <exec_depend>tandem_interfaces</exec_depend>
  <exec_depend>tandem_ros</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-opencv</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-trimesh-pip</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
