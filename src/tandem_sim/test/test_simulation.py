"""Real Gazebo, without ROS."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tandem_core.errors import InputError
from tandem_core.frames import Pose2
from tandem_core.scenario.loader import load_scenario
from tandem_geometry.figure import Capsule, Figure, Segment
from tandem_sim.lighting import daylight
from tandem_sim.simulation import Simulation, _turn_between

ROOM = """
physics: {step: 0.01}
world:
  walls:
    ahead: {start: [3.05, -4], end: [3.05, 4]}
    left: {start: [-3, 2.05], end: [3, 2.05]}
  objects:
    pouf: {model: pouf, pose: {x: 1.0, y: -2.0}}
    cup: {model: cup, attach_to: robot/tray, pose: {z: 0.012}}
robots:
  robot: {model: care_robot, pose: {x: 0, y: 0}, navigation: null}
"""
BLIND = ("robots.robot.lidar=null", "robots.robot.camera=null")
CRATE = """<sdf version="1.9"><model name="any"><link name="lid"><collision name="all">
<geometry><box><size>0.2 0.2 0.2</size></box></geometry></collision></link></model></sdf>"""
UPRIGHT = [0.0, 0.0, 0.0, 1.0]


@pytest.fixture
def simulate(tmp_path):
    started = []

    def start(*overrides, figures=()):
        (tmp_path / "room.yaml").write_text(ROOM)
        started.append(Simulation(load_scenario(tmp_path / "room.yaml", overrides), figures))
        return started[-1]

    yield start
    for simulation in started:
        simulation.close()


def drive(simulation, speed, turn_rate, seconds):
    touched = set()
    for _ in range(round(seconds / 0.02)):
        simulation.robots["robot"].command(speed, turn_rate)
        simulation.step()
        touched |= {(touch.first, touch.second) for touch in simulation.contacts}
    return touched


def next_frames(simulation):
    while True:
        simulation.step()
        frames = {frame.kind: frame.data for frame in simulation.frames}
        if "color" in frames:
            return frames


def test_sensors_measure_the_room_and_see_night_fall(simulate):
    simulation = simulate()
    simulation.robots["robot"].aim("head_tilt", 0.0)
    drive(simulation, 0, 0, 0.5)
    noon = next_frames(simulation)
    assert noon["scan"][175:186].mean() == pytest.approx(3.0, abs=0.03)
    assert noon["scan"][265:276].mean() == pytest.approx(2.0, abs=0.03)
    assert np.isinf(noon["scan"][0])
    # The lens is 0.025 m behind the robot's centre; noise is 0.001 m times the depth squared.
    middle = noon["depth"][200:280, 280:360]
    assert middle.mean() == pytest.approx(3.025, abs=0.01)
    assert middle.std() == pytest.approx(0.001 * 3.025**2, rel=0.2)
    simulation.physics.set_lights(daylight(2.0))
    night = next_frames(simulation)
    assert 30 < night["color"][200:280].mean() < 0.65 * noon["color"][200:280].mean()


def test_the_robot_carries_a_cup_along_the_commanded_arc(simulate):
    simulation = simulate(*BLIND)
    touched = drive(simulation, 0.4, 0.5, 4.0)
    robot = Pose2.from_row(simulation.pose("robot"))
    assert math.dist(robot.xy, (0, 0.8)) == pytest.approx(0.8, abs=0.02)
    assert robot.yaw == pytest.approx(0.5 * (4.0 - 0.24), abs=0.05)
    assert 0 < math.dist(simulation.robots["robot"].odometry.xy, robot.xy) < 0.2
    assert simulation.pose("cup")[2] == pytest.approx(0.70, abs=0.01)
    assert not touched


def test_the_robot_stops_when_commands_do(simulate):
    simulation = simulate(*BLIND)
    drive(simulation, 5.0, 0, 1.0)
    assert simulation.twist("robot")[0] == pytest.approx(0.5, abs=0.01)
    for _ in range(55):
        simulation.step()
    assert abs(simulation.twist("robot")[0]) < 0.001


def test_the_robot_pushes_light_furniture_but_not_walls(simulate):
    simulation = simulate(*BLIND, "world.objects.pouf.pose={x: 0.8, y: 0}")
    assert drive(simulation, 0.3, 0, 4.0) == {("robot/base_link", "pouf/body")}
    assert simulation.pose("pouf")[0] > 1.3
    simulation.delete("pouf")
    assert ("robot/base_link", "walls/body") in drive(simulation, 0.3, 0, 7.0)
    assert simulation.pose("robot")[0] == pytest.approx(3.0 - 0.22, abs=0.02)


def test_a_person_pushes_things_and_the_contact_names_the_body_part(simulate):
    calf = Segment("l_calf", 3.0, (Capsule((0, 0, 0), (0, 0, -0.3), 0.05),), ())
    start = np.array([[0.5, -2.0, 0.4, *UPRIGHT]])
    simulation = simulate(*BLIND, figures=(Figure("ann", (calf,), start),))
    touched = set()
    for tick in range(1, 101):
        simulation.people["ann"].set_target(start + np.eye(7)[0] * 0.01 * tick, tick * 0.02)
        touched |= drive(simulation, 0, 0, 0.02)
    assert touched == {("ann/l_calf", "pouf/body")}
    assert simulation.pose("ann/l_calf")[0] == pytest.approx(1.5, abs=0.02)
    assert simulation.pose("pouf")[0] == pytest.approx(1.5 + 0.05 + 0.2, abs=0.05)


def test_a_spawned_crate_falls_and_can_be_moved_and_deleted(simulate):
    simulation = simulate(*BLIND)
    simulation.spawn("crate", CRATE, np.array([-1.0, 0, 0.13, *UPRIGHT]))
    drive(simulation, 0, 0, 1.0)
    assert simulation.pose("crate")[:3] == pytest.approx([-1, 0, 0.1], abs=0.01)
    simulation.place("crate", np.array([0.6, 0, 0.1, *UPRIGHT]))
    assert drive(simulation, 0.3, 0, 2.0) == {("robot/base_link", "crate/lid")}
    simulation.delete("crate")
    drive(simulation, 0, 0, 0.1)
    assert "crate" not in simulation.names


def test_impossible_changes_are_refused_with_the_cause(simulate):
    simulation = simulate(*BLIND)
    here = np.array([0, 0, 0, *UPRIGHT])
    online = CRATE.replace("<box>", "<mesh><uri>model://crate.dae</uri></mesh><box>")
    for name, text, cause in [
        ("pouf", CRATE, "already"),
        ("a/b", CRATE, "no name"),
        ("crate", "<sdf>", "not valid XML"),
        ("crate", online, "not a file"),
    ]:
        with pytest.raises(InputError, match=cause):
            simulation.spawn(name, text, here)
    with pytest.raises(InputError, match="did you mean 'pouf'"):
        simulation.delete("puof")
    with pytest.raises(InputError, match="cannot be done"):
        simulation.delete("robot")


@given(st.integers(0, 10**6))
def test_the_turn_between_two_poses_is_that_of_scipy(seed):
    first, second = Rotation.random(2, np.random.default_rng(seed))
    turn = _turn_between(first.as_quat().tolist(), second.as_quat().tolist())
    assert turn == pytest.approx((second * first.inv()).as_rotvec())


def test_things_of_one_size_that_touch_settle_alike_wherever_they_lie_in_memory():
    scenario = load_scenario("workbench", ["people.worker=null"])
    settled, clutter = set(), []
    for attempt in range(8):
        clutter.append([bytes(600 + 97 * attempt * size) for size in range(40)][::2])
        simulation = Simulation(scenario)
        settled.add(simulation.poses.tobytes())
        simulation.close()
    assert len(settled) == 1
