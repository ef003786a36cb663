"""Two Pandas meet a carton at speed and lift it: one process per node, in real time."""

from launch import LaunchDescription

from tandem_bringup.launch_actions import IMPACT_SETTINGS, Setting, scenario_actions

SETTINGS = IMPACT_SETTINGS | {
    "speed": Setting("speed", "Metres per second at which the pads meet the carton."),
}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(scenario_actions("grab", SETTINGS, rviz="grab"))
