"""A carton flies onto a running conveyor: one process per node, in real time."""

from launch import LaunchDescription

from tandem_bringup.launch_actions import Setting, scenario_actions

SETTINGS = {
    "belt_speed": Setting("belt.speed", "Metres per second."),
    "release_height": Setting("release.height", "Where the carton is let go, in metres."),
    "release_speed": Setting("release.x", "Its speed along the belt, in metres per second."),
}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(scenario_actions("free_toss", SETTINGS, rviz="world"))
