<?xml version="1.0"?>
<package format="3">
  <name>tandem_studies</name>
  <version>0.1.0</version>
  <description>Many runs on Dask: designs, search, results and their statistics.</description>
  <maintainer email="tandem@example.org">The Tandem project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-cma-pip</exec_depend>
  <exec_depend>python3-dask-pip</exec_depend>
  <exec_depend>python3-distributed-pip</exec_depend>
  <exec_depend>python3-h5py</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-optuna-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>tandem_core</exec_depend>
  <exec_depend>tandem_geometry</exec_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
