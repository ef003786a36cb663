<?xml version="1.0"?>
<package format="3">
  <name>tandem_ros_tests</name>
  <version>0.1.0</version>
  <description>Tests of the launch files and RViz layouts, and with upstream's tools.</description>
  <maintainer email="tandem@example.org">The Tandem project</maintainer>
  <license>Apache-2.0</license>

  <test_depend>control_msgs</test_depend>
  <test_depend>geometry_msgs</test_depend>
  <test_depend>launch</test_depend>
  <test_depend>launch_testing</test_depend>
  <test_depend>nav2_msgs</test_depend>
  <test_depend>nav_msgs</test_depend>
  <test_depend>py_trees_ros</test_depend>
  <test_depend>python3-numpy</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-ruamel.yaml</test_depend>
  <test_depend>rclpy</test_depend>
  <test_depend>ros2action</test_depend>
  <test_depend>ros2launch</test_depend>
  <test_depend>ros2topic</test_depend>
  <test_depend>rosgraph_msgs</test_depend>
  <test_depend>sensor_msgs</test_depend>
  <test_depend>std_msgs</test_depend>
  <test_depend>tandem_bringup</test_depend>
  <test_depend>tandem_core</test_depend>
  <test_depend>tandem_interfaces</test_depend>
  <test_depend>tandem_ros</test_depend>
  <test_depend>tf2_msgs</test_depend>
  <test_depend>tf2_ros_py</test_depend>
  <test_depend>visualization_msgs</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
