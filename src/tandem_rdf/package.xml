<?xml version="1.0"?>
<package format="3">
  <name>tandem_rdf</name>
  <version>0.1.0</version>
  <description>RDF documents, SPARQL that repeats and cannot hang a run, and HTTP messages.</description>
  <maintainer email="tandem@example.org">The Tandem project</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-pyoxigraph-pip</exec_depend>
  <exec_depend>tandem_core</exec_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-rdflib</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
