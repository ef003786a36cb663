<?xml version="1.0"?>
<package format="3">
  <name>tandem_bringup</name>
  <version>0.1.0</version>
  <description>The command line, the two runners and the launch files.</description>
  <maintainer email="tandem@example.org">The Tandem project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-aiohttp</exec_depend>
  <exec_depend>python3-manifold3d-pip</exec_depend>
  <exec_depend>python3-mujoco-core-pip</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pin-pink-pip</exec_depend>
  <exec_depend>python3-pin-pip</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-pyoxigraph-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-trimesh-pip</exec_depend>
  <exec_depend>python3-typer</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tandem_agents</exec_depend>
  <exec_depend>tandem_core</exec_depend>
  <exec_depend>tandem_evaluation</exec_depend>
  <exec_depend>tandem_geometry</exec_depend>
  <exec_depend>tandem_haptics</exec_depend>
  <exec_depend>tandem_human</exec_depend>
  <exec_depend>tandem_interfaces</exec_depend>
  <exec_depend>tandem_manipulation</exec_depend>
  <exec_depend>tandem_navigation</exec_depend>
  <exec_depend>tandem_perception</exec_depend>
  <exec_depend>tandem_rdf</exec_depend>
  <exec_depend>tandem_ros</exec_depend>
  <exec_depend>tandem_sim</exec_depend>
  <exec_depend>tandem_studies</exec_depend>
  <exec_depend>tandem_viewer</exec_depend>
  <exec_depend>tandem_web</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <test_depend>nav2_msgs</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>std_srvs</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
