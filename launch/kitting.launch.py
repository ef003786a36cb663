"""A picker and a packer fill kits: one process per node, in real time."""

from launch import LaunchDescription

from tandem_bringup.launch_actions import Setting, scenario_actions

SETTINGS = {"assignment": Setting("assignment", "Who gets a task: fixed or dynamic.")}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(scenario_actions("kitting", SETTINGS, rviz="world"))
