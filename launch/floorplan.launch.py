"""A robot tours a ROS map among walking people: one process per node, in real time."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument

from tandem_bringup.launch_actions import scenario_actions


def generate_launch_description() -> LaunchDescription:
    floor_map = DeclareLaunchArgument(
        "map",
        default_value="",
        description="The YAML file of the map to raise walls from. Empty keeps the scenario's.",
    )
    return LaunchDescription([floor_map, *scenario_actions("floorplan", map="world.map")])
