"""A part goes into the hole that fits it: one process per node, in real time."""

from launch import LaunchDescription

from tandem_bringup.launch_actions import ASSEMBLY_SETTINGS, Setting, scenario_actions

SETTINGS = ASSEMBLY_SETTINGS | {
    "part": Setting("part.mesh", "An STL, OBJ, glTF or STEP file."),
    "fixture": Setting("fixture.mesh", "The same, of what it is to go into."),
}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(scenario_actions("peg_in_hole", SETTINGS, rviz="assembly"))
