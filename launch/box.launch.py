"""A Panda packs cartons tightly into a tote: one process per node, in real time."""

from launch import LaunchDescription

from tandem_bringup.launch_actions import IMPACT_SETTINGS, scenario_actions


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(scenario_actions("box", IMPACT_SETTINGS, rviz="panda"))
