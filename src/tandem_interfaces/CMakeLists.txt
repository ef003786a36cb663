cmake_minimum_required(VERSION 3.20)
project(tandem_interfaces)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  action/Approach.action
  action/Give.action
  action/Perform.action
  action/Pick.action
  action/Place.action
  action/Reach.action
  action/Track.action
  msg/ActionEvent.msg
  msg/AgentResult.msg
  msg/Alert.msg
  msg/ArmEvent.msg
  msg/ArmTarget.msg
  msg/AssemblyCue.msg
  msg/AssemblyEvent.msg
  msg/AssemblyState.msg
  msg/Finding.msg
  msg/HeldObject.msg
  msg/HttpMessage.msg
  msg/HttpMessages.msg
  msg/ObjectChange.msg
  msg/People.msg
  msg/PersonAction.msg
  msg/PersonState.msg
  msg/ProcessEvent.msg
  msg/Sighting.msg
  msg/Sightings.msg
  msg/Slowdown.msg
  msg/Speech.msg
  msg/Supports.msg
  msg/TaskEvent.msg
  msg/Tick.msg
  msg/TickAck.msg
  msg/TrackedObjects.msg
  msg/TreeChange.msg
  msg/TreeChanges.msg
  msg/WorldState.msg
  msg/ZoneChange.msg
  DEPENDENCIES builtin_interfaces geometry_msgs sensor_msgs std_msgs
)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
