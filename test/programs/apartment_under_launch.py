"""A launch_testing test of launch/apartment.launch.py. Run it with `launch_test`."""

import sys
import tempfile
import unittest
from pathlib import Path

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch_testing import post_shutdown_test
from launch_testing.actions import ReadyToTest
from launch_testing.asserts import assertExitCodes

from tandem_core.resources import resource

sys.path.insert(0, str(Path(__file__).parent))
import live_checks

FOLDER = tempfile.TemporaryDirectory()
OUT = Path(FOLDER.name)


def generate_test_description():
    arguments = {"duration": str(live_checks.DURATION), "out": str(OUT), "wait_for": "observer"}
    apartment = IncludeLaunchDescription(
        str(resource("launch/apartment.launch.py")), launch_arguments=arguments.items()
    )
    return LaunchDescription([apartment, ReadyToTest()])


class TestWhileRunning(unittest.TestCase):
    def test_nodes_topics_and_frames(self, launch_service, proc_info):
        proc_info.assertWaitForStartup("recorder", timeout=live_checks.TIMEOUT)
        live_checks.check_running_system(int(launch_service.context.environment["ROS_DOMAIN_ID"]))
        proc_info.assertWaitForShutdown("recorder", timeout=live_checks.TIMEOUT)


@post_shutdown_test()
class TestAfterwards(unittest.TestCase):
    def test_every_node_ended_cleanly(self, proc_info):
        assertExitCodes(proc_info)

    def test_the_run_was_recorded(self):
        live_checks.check_finished_run(OUT)
