"""A Panda throws a carton onto a running conveyor: one process per node, in real time."""

from launch import LaunchDescription

from tandem_bringup.launch_actions import IMPACT_SETTINGS, Setting, scenario_actions

SETTINGS = IMPACT_SETTINGS | {
    "belt_speed": Setting("belt.speed", "Metres per second."),
}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(scenario_actions("toss", SETTINGS, rviz="panda"))
