<?xml version="1.0"?>
<package format="3">
  <name>tandem_geometry</name>
  <version>0.1.0</version>
  <description>Solids, maps, kinematics and path search, without ROS.</description>
  <maintainer email="tandem@example.org">The Tandem project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-cascadio-pip</exec_depend>
  <exec_depend>python3-collada</exec_depend>
  <exec_depend>python3-manifold3d-pip</exec_depend>
  <exec_depend>python3-numba</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-trimesh-pip</exec_depend>
  <exec_depend>tandem_core</exec_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
