"""A worker moves parts from a shelf to a bench: one process per node, in real time."""

from launch import LaunchDescription

from tandem_bringup.launch_actions import Setting, scenario_actions

SETTINGS = {
    "worker_height": Setting("worker.height", "The worker's height in metres."),
    "shelf_height": Setting("shelf.height", "The shelf's height in metres."),
}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(scenario_actions("workbench", SETTINGS, rviz="world"))
