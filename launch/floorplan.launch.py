"""A robot tours a ROS map among walking people: one process per node, in real time."""

from launch import LaunchDescription

from tandem_bringup.launch_actions import Setting, scenario_actions

SETTINGS = {"map": Setting("world.map", "The YAML file of the map to raise walls from.")}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(scenario_actions("floorplan", SETTINGS, rviz="floorplan"))
