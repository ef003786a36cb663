"""Four nails go into a block: one process per node, in real time."""

from launch import LaunchDescription

from tandem_bringup.launch_actions import ASSEMBLY_SETTINGS, scenario_actions


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(scenario_actions("nails", ASSEMBLY_SETTINGS, rviz="assembly"))
