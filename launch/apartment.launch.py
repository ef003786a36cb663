"""A care robot searches a flat for its resident: one process per node, in real time."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument

from tandem_bringup.launch_actions import scenario_actions


def generate_launch_description() -> LaunchDescription:
    time_of_day = DeclareLaunchArgument(
        "time_of_day",
        default_value="",
        description="When the run starts, such as 07:30. Empty keeps the scenario's.",
    )
    actions = scenario_actions("apartment", time_of_day="time_of_day")
    return LaunchDescription([time_of_day, *actions])
