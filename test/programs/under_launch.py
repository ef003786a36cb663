"""A launch_testing test of a launch file: launch_test under_launch.py tested:=apartment"""

import sys
import tempfile
import unittest
from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction
from launch.substitutions import LaunchConfiguration
from launch_testing import post_shutdown_test, ready_to_test_action_timeout
from launch_testing.actions import ReadyToTest
from launch_testing.asserts import assertExitCodes

from tandem_core.resources import resource

sys.path.insert(0, str(Path(__file__).parent))
import live_checks

FOLDER = tempfile.TemporaryDirectory()


def include(context):
    scenario = LaunchConfiguration("tested").perform(context)
    duration, out = live_checks.SYSTEMS[scenario].duration, Path(FOLDER.name, scenario)
    arguments = {"duration": str(duration), "out": str(out), "wait_for": "observer"}
    launched = IncludeLaunchDescription(
        str(resource(f"launch/{scenario}.launch.py")), launch_arguments=arguments.items()
    )
    return [launched]


# A baseline run comes first, and compiles code on a new machine.
@ready_to_test_action_timeout(live_checks.TIMEOUT)
def generate_test_description():
    tested = DeclareLaunchArgument("tested", choices=list(live_checks.SYSTEMS))
    return LaunchDescription([tested, OpaqueFunction(function=include), ReadyToTest()])


class TestWhileRunning(unittest.TestCase):
    def test_nodes_topics_and_frames(self, launch_service, proc_info, test_args):
        scenario = test_args["tested"]
        proc_info.assertWaitForStartup("recorder", timeout=live_checks.TIMEOUT)
        live_checks.check_running_system(
            scenario, int(launch_service.context.environment["ROS_DOMAIN_ID"])
        )
        proc_info.assertWaitForShutdown("recorder", timeout=live_checks.TIMEOUT)


@post_shutdown_test()
class TestAfterwards(unittest.TestCase):
    def test_every_node_ended_cleanly(self, proc_info):
        assertExitCodes(proc_info)

    def test_the_run_was_recorded(self, test_args):
        scenario = test_args["tested"]
        live_checks.check_finished_run(scenario, Path(FOLDER.name, scenario))
