"""A user's robot under the names of the user's stack."""

import json
import os
from pathlib import Path

import pytest

from tandem_evaluation.api import open_run

OWN = Path(__file__).resolve().parent.parent / "docs" / "examples" / "own"
TROLLEY = f"robots.robot.model={OWN / 'trolley.yaml'}"
ROVER = (
    f"robots.robot={{model: null, urdf: '{OWN / 'rover.urdf'}', radius: 0.31, height: 0.3,"
    " drive: {left_joint: left_axle, right_joint: right_axle, wheel_radius: 0.08,"
    " wheel_separation: 0.36}, lidar: {link: base_link, pose: {z: 0.12}},"
    " camera: {link: base_link, pose: {x: 0.21, z: 0.1}, width: 320, height: 240}}"
)


def pushed_sideways(tandem, kind):
    changes = [TROLLEY, "people=null", "requirements=null", "robots.robot.tour=null", "duration=6"]
    run = tandem.start_run(OWN / "among_people.yaml", *changes, flags=["--wait-for=stack"])
    program = Path(__file__).parent / "programs" / "own_stack.py"
    variables = {**os.environ, "ROS_DOMAIN_ID": str(run.domain)}
    stack = tandem("exec", "python", program, kind, env=variables)
    assert (stack.status, run.status) == (0, 0), stack.stderr + run.stderr
    return open_run(run.out), json.loads(stack.stdout)


@pytest.fixture(scope="module")
def stamped(tandem):
    return pushed_sideways(tandem, "stamped")


def check_stop_before_the_wall(run):
    x, y = run.poses("robot")[-1, :2]
    # It started at (1, 1.2). The wall is at y = 0, and its radius is 0.28.
    assert x == pytest.approx(1.0, abs=0.03)
    assert 0.28 < y < 0.6
    assert run.metrics["collisions"] == 0


def test_a_stamped_command_moves_it_sideways_until_the_guard_stops_it(stamped):
    check_stop_before_the_wall(stamped[0])


@pytest.mark.long
def test_a_plain_command_does_the_same(tandem):
    check_stop_before_the_wall(pushed_sideways(tandem, "plain")[0])


def test_sensors_come_under_the_users_names_in_frames_that_lead_to_the_map(stamped):
    seen = stamped[1]
    assert seen["frames"] == {
        "/base_scan": "laser",
        "/depth/image_rect_raw": "base_link_camera_optical",
        "/odom": "odom_combined",
    }
    for frame in seen["parents"]:
        while frame != "map":
            frame = seen["parents"][frame]
    assert seen["parents"]["base_footprint"] == "odom_combined"


def test_nothing_is_left_under_our_names(stamped):
    names = stamped[1]["names"]
    assert "/navigate_to_pose/_action/send_goal" in names
    assert [it for it in names if it.startswith("/robot/") and "type_description" not in it] == []


@pytest.mark.parametrize(
    ("robot", "goals"),
    [
        pytest.param(TROLLEY, 1, id="mecanum, briefly"),
        pytest.param(TROLLEY, 4, id="mecanum", marks=pytest.mark.long),
        pytest.param(ROVER, 4, id="differential", marks=pytest.mark.long),
    ],
)
def test_it_runs_floorplan(tandem, robot, goals):
    run = tandem.run("floorplan", robot, f"robots.robot.tour.count={goals}")
    assert run.status == 0, run.stdout
    assert run.result["metrics"]["goals_reached"] == goals
    assert run.result["metrics"]["localisation_max_m"] < 0.15
    assert open_run(run.out).scenario.robots["robot"].camera.width == 320
