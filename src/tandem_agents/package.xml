<?xml version="1.0"?>
<package format="3">
  <name>tandem_agents</name>
  <version>0.1.0</version>
  <description>Behaviour trees for the robots' tasks.</description>
  <maintainer email="tandem@example.org">The Tandem project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>action_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>nav2_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>py_trees</exec_depend>
  <exec_depend>py_trees_ros</exec_depend>
  <exec_depend>py_trees_ros_interfaces</exec_depend>
  <exec_depend>python3-defusedxml</exec_depend>
  <exec_depend>python3-elementpath-pip</exec_depend>
  <exec_depend>python3-jsonpath-pip</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pyoxigraph-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tandem_core</exec_depend>
  <exec_depend>tandem_geometry</exec_depend>
  <exec_depend>tandem_interfaces</exec_depend>
  <exec_depend>tandem_rdf</exec_depend>
  <exec_depend>tandem_ros</exec_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pyperplan-pip</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
