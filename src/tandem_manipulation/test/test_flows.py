"""Motion generators, and the bounds on an expected impact."""

import json
from pathlib import Path

import numpy as np
import pinocchio
import pytest

from tandem_core.errors import InputError
from tandem_core.scenario.arm_controller import ImpactBounds
from tandem_core.scenario.loader import load_scenario
from tandem_geometry.arms.installed import installed_arm
from tandem_manipulation.impacts.aims import ImpactLimits, TipFlow
from tandem_manipulation.impacts.driven_arm import DrivenArm
from tandem_manipulation.impacts.flows import Arrival, Settling
from tandem_manipulation.impacts.job import DOWN, shifted
from tandem_manipulation.impacts.learned_flow import flows_text, learn_flow, read_flows
from tandem_manipulation.planning.planner import Planner

TRANSIT, STEP = Settling(1.2, 2.5), 0.001
VERSION_1 = Path(__file__).parent / "data" / "approach_version_1.json"


def follow(flow, start, steps=3000):
    path = [np.array(start, float)]
    for _ in range(steps):
        path.append(path[-1] + STEP * flow(path[-1]))
    return np.array(path)


def passage(flow, start):
    """The distance from the goal, and the velocity, where a path is nearest to it."""
    path = follow(flow, start)
    distances = np.linalg.norm(path, axis=1)
    nearest = np.argmin(distances)
    return distances[nearest], flow(path[nearest])


@pytest.mark.parametrize("seed", range(12))
def test_a_designed_flow_arrives_with_its_velocity_from_anywhere(seed):
    random = np.random.default_rng(seed)
    velocity = random.uniform(-0.4, 0.4, 6)
    miss, arrival = passage(
        Arrival(velocity, 0.08, 0.008, 0.01, TRANSIT), random.uniform(-0.5, 0.5, 6)
    )
    assert miss < 0.002
    assert arrival == pytest.approx(velocity, abs=0.04)


@pytest.fixture(scope="module")
def learned():
    teacher, motions = Arrival(0.3 * DOWN, 0.05, 0.01, 0.01, TRANSIT), []
    for start in np.random.default_rng(1).uniform([0.1, 0.2, 0.2], [0.3, 0.4, 0.4], (8, 3)):
        path = follow(teacher, start, 1500)
        path = path[: np.argmax(path[:, 2] < 0)][::-5][::-1]
        motions.append((path, np.array([teacher(it) for it in path])))
    return learn_flow(motions)


def test_a_learned_flow_arrives_as_its_examples_did(learned):
    miss, arrival = passage(learned, [0.2, 0.3, 0.3])
    assert miss < 0.003
    assert arrival == pytest.approx(0.3 * DOWN, abs=0.06)


def test_a_learned_flow_is_stable_far_from_its_examples(learned):
    for scale in (0.01, 1, 100):
        states = scale * np.random.default_rng(2).normal(size=(500, 3))
        assert (((states - learned.attractor) * learned(states)).sum(axis=1) < 0).all()


def test_a_learned_flow_is_stored_whole(learned, tmp_path):
    (tmp_path / "flow.json").write_text(flows_text({"a": learned}))
    state = np.array([0.1, 0.2, 0.3])
    assert (read_flows(tmp_path / "flow.json")["a"](state) == learned(state)).all()


def test_a_flow_of_version_1_opens():
    """Its one region has the matrix -2 I, and its attractor is at z = -0.1."""
    assert read_flows(VERSION_1)["panda"](np.array([1.0, 0, 0])) == pytest.approx([-2, 0, -0.2])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[-2, 0, 0]", "[2, 0, 0]", "not stable"),
        ("[0, 0, -0.1]", "[0, 0]", "misshapen"),
        ('"format_version": 1', '"format_version": 2', "newer Tandem"),
        ('"widths"', "widths", r"json:\d+: is not JSON"),
        ('"widths"', json.dumps("sizes"), "no motion generator"),
    ],
)
def test_a_faulty_flow_is_refused(tmp_path, old, new, message):
    (tmp_path / "flow.json").write_text(VERSION_1.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_flows(tmp_path / "flow.json")


@pytest.mark.parametrize(
    "bounds", [ImpactBounds(velocity_jump=0.3), ImpactBounds(impact_time=0.004, torque_share=0.7)]
)
def test_the_qp_slows_down_until_an_impact_would_just_keep_its_bounds(bounds):
    """The impact is worked out with Pinocchio's mass matrix."""
    arm = installed_arm(load_scenario("toss"), "panda")
    robot = DrivenArm(arm, STEP).robot
    goal = shifted(robot.tip, 0.15 * DOWN)
    flow = Arrival(np.r_[DOWN, 0, 0, 0], 0.1, 0.01, 0.1, TRANSIT)
    robot.aims, planner = [TipFlow(goal, flow), ImpactLimits(DOWN, bounds)], Planner([robot])
    for _ in range(50):
        planner.step(0.005)
    model = pinocchio.buildModelFromXML(arm.urdf.text)
    data, posture = model.createData(), robot.positions
    frame = model.getFrameId(arm.tip), pinocchio.LOCAL_WORLD_ALIGNED
    row = -pinocchio.computeFrameJacobian(model, data, posture, *frame)[2]
    yielding = np.linalg.solve(pinocchio.crba(model, data, posture), row)
    impulse = (1 + bounds.restitution) * (row @ robot.velocities) / (row @ yielding)
    holding = np.abs(pinocchio.computeGeneralizedGravity(model, data, posture))
    torques = (holding + impulse * np.abs(row) / bounds.impact_time) / model.effortLimit
    jump = impulse * np.abs(yielding).max()
    assert max(jump / bounds.velocity_jump, torques.max() / bounds.torque_share) == pytest.approx(
        1, abs=0.02
    )
