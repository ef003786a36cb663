"""Upstream's `ros2 action`, `ros2 topic` and py-trees-tree-watcher, on a running scenario."""

import os
import re
import subprocess
from contextlib import contextmanager

import pytest
from ruamel.yaml import YAML

pytestmark = pytest.mark.long
TIMEOUT = 600
ROOM = """
duration: 3600
physics: {step: 0.01}
world:
  walls:
    south: {start: [0, 0], end: [5, 0]}
    east: {start: [5, 0], end: [5, 4]}
    north: {start: [5, 4], end: [0, 4]}
    west: {start: [0, 4], end: [0, 0]}
robots:
  robot: {model: care_robot, camera: null, pose: {x: 1, y: 1}}
"""


@contextmanager
def running(tandem, scenario, *overrides, flags=()):
    run = tandem.start_run(scenario, *overrides, flags=flags)
    try:
        yield run.domain
        assert run.process.poll() is None, run.stderr
    finally:
        run.process.terminate()
        run.process.wait()


def send_goal(shell, domain, action, kind, goal):
    printed = shell("ros2", "action", "send_goal", action, kind, goal, domain=domain)
    assert "Goal finished with status: SUCCEEDED" in printed, printed


def printed_before(mark, domain, *command):
    """None if it ends without the mark. It is not waited for, as echo can hang at exit."""
    variables = os.environ | {"ROS_DOMAIN_ID": str(domain), "PYTHONUNBUFFERED": "1"}
    timed = ["timeout", "--kill-after=5", str(TIMEOUT), *command]
    lines = []
    with subprocess.Popen(timed, env=variables, stdout=subprocess.PIPE, text=True) as tool:
        for line in tool.stdout:
            if mark in line:
                tool.terminate()
                return "".join(lines)
            lines.append(line)
    print("".join(lines))  # pytest shows it with a failure
    return None


def echo(domain, topic, kind):
    options = ["--once", "--no-daemon", "--no-lost-messages"]
    printed = printed_before("---", domain, "ros2", "topic", "echo", *options, topic, kind)
    assert printed, f"echo showed no message on {topic}"
    return YAML(typ="safe").load(printed)


@pytest.mark.upstream("ros2action", "ros2topic")
def test_send_goal_drives_a_robot(tandem, shell, tmp_path):
    (tmp_path / "room.yaml").write_text(ROOM)
    with running(tandem, tmp_path / "room.yaml") as domain:
        goal = "{pose: {header: {frame_id: map}, pose: {position: {x: 3.5, y: 2.5}}}}"
        send_goal(shell, domain, "/robot/navigate_to_pose", "nav2_msgs/action/NavigateToPose", goal)
        world = echo(domain, "/world_state", "tandem_interfaces/msg/WorldState")
    row = 7 * world["names"].index("robot")
    assert world["poses"][row : row + 2] == pytest.approx([3.5, 2.5], abs=0.2)


@pytest.mark.upstream("ros2action", "ros2topic")
def test_send_goal_moves_an_arm_and_its_gripper(tandem, shell):
    overrides = ["duration=3600", "targets=0", "world.objects=null"]
    with running(tandem, "reach", *overrides) as domain:
        point = "{positions: [0.5], time_from_start: {sec: 2}}"
        goal = f"{{trajectory: {{joint_names: [panda_joint1], points: [{point}]}}}}"
        kind = "control_msgs/action/FollowJointTrajectory"
        send_goal(shell, domain, "/arm/follow_joint_trajectory", kind, goal)
        goal = "{command: {position: 0.01}}"
        send_goal(shell, domain, "/arm/gripper_cmd", "control_msgs/action/GripperCommand", goal)
        state = echo(domain, "/arm/joint_states", "sensor_msgs/msg/JointState")
    joints = dict(zip(state["name"], state["position"], strict=True))
    assert joints["panda_joint1"] == pytest.approx(0.5, abs=0.01)
    assert joints["panda_finger_joint1"] == pytest.approx(0.01, abs=0.003)


def first_snapshot(domain, *arguments):
    """As the watcher prints it. That gives up on a topic after a few seconds, so it is retried."""
    for _ in range(20):
        if shown := printed_before("-" * 80, domain, "py-trees-tree-watcher", *arguments):
            return re.sub(r"\x1b\[[\d;]*m", "", shown)
    pytest.fail("the watcher showed no tree")


@pytest.mark.upstream("py_trees_ros")
def test_the_tree_watcher_shows_the_search(tandem):
    with running(tandem, "apartment") as domain:
        shown = first_snapshot(domain, "/robot/search/snapshots")
    assert re.search(r"Check on person.*Visit viewpoint.*Report nobody", shown, re.DOTALL)
    assert "[*]" in shown


@pytest.mark.upstream("py_trees_ros")
def test_the_tree_watcher_shows_an_agents_tree(tandem):
    # With nobody to do the work, the tree never ends.
    with running(tandem, "kitting", flags=["--without", "people"]) as domain:
        shown = first_snapshot(domain, "/agents/snapshot_streams/picker/Work")
    assert re.search(r"--> Work \[\*\]\n +\{-\} A shift \[\*\]", shown)
