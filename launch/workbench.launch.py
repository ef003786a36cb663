"""A worker moves parts from a shelf to a bench: one process per node, in real time."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument

from tandem_bringup.launch_actions import scenario_actions

SETTINGS = {"worker_height": "worker.height", "shelf_height": "shelf.height"}


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            name, default_value="", description=f"{key} in metres. Empty keeps the scenario's."
        )
        for name, key in SETTINGS.items()
    ]
    return LaunchDescription([*arguments, *scenario_actions("workbench", **SETTINGS)])
