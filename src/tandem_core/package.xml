<?xml version="1.0"?>
<package format="3">
  <name>tandem_core</name>
  <version>0.1.0</version>
  <description>Scenarios, frames, random streams and errors, without ROS.</description>
  <maintainer email="tandem@example.org">The Tandem project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-h5py</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-packaging</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-ruamel.yaml</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>xacro</exec_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-jsonschema</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
