<?xml version="1.0"?>
<package format="3">
  <name>tandem_evaluation</name>
  <version>0.1.0</version>
  <description>Recording, scoring and reports.</description>
  <maintainer email="tandem@example.org">The Tandem project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>gazebo_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-h5py</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-mcap-pip</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-ruamel.yaml</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tandem_core</exec_depend>
  <exec_depend>tandem_geometry</exec_depend>
  <exec_depend>tandem_interfaces</exec_depend>
  <exec_depend>tandem_ros</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>tandem_human</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
