"""Every movement is smooth, keeps to the floor, and comes in legal order only."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem_core.frames import Pose2
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.motion.falling import draw_fall
from tandem_human.motion.legs import leg_turns
from tandem_human.motion.model import load_model
from tandem_human.motion.mover import Activity, IllegalMovement, Mover
from tandem_human.motion.resting import Bed, Seat

DT = 0.04
MODEL = load_model()


def balls_of(*segments):
    return np.isin(skeleton.BALL_SEGMENTS, [skeleton.INDEX[name] for name in segments])


def run(mover, seconds=0.0, speed=0.0, turn_rate=0.0):
    poses = []
    while mover.busy or len(poses) * DT < seconds:
        if mover.on_feet:
            mover.walk(speed, turn_rate)
        poses.append(mover.update(DT))
    return poses


def bed_behind(where, scale, side=1):
    """A bed whose edge can be sat on from `where`."""
    edge = Seat(where @ Pose2(-0.46 * scale), 0.5, 0.2 * scale)
    return Bed(edge.where @ Pose2(-0.25, 0, side * math.pi / 2), edge)


@given(st.floats(-0.4, 0.4), st.floats(-0.2, 0.2), st.floats(-0.65, -0.2), st.floats(-3, 3))
def test_a_leg_reaches_its_target(x, y, z, yaw):
    thigh, calf = quaternions.rotate(np.array(leg_turns((x, y, z), yaw, 1.0)), -quaternions.Z)
    assert skeleton.THIGH * thigh + skeleton.CALF * calf == pytest.approx([x, y, z], abs=1e-9)


@pytest.mark.parametrize("seed", range(16))
def test_no_joint_jumps_in_any_transition(seed):
    random = np.random.default_rng(seed)
    scale = random.uniform(1.5, 2.0) / 1.7
    mover = Mover(MODEL, scale, Pose2(1, 2, random.uniform(-3, 3)))
    poses = run(mover, random.uniform(0.1, 1))
    for _ in range(3):
        poses += run(mover, random.uniform(0.2, 1.5), random.uniform(0, 1.3), random.uniform(-2, 2))
    poses += run(mover, 3)
    bed = bed_behind(mover.walker.where, scale, random.choice([-1, 1]))
    for begin in (lambda: mover.sit_down(bed.edge), lambda: mover.lie_down(bed)):
        begin()
        poses += run(mover)
    for begin in (mover.rise, mover.stand_up):
        begin()
        poses += run(mover)
    poses += run(mover, random.uniform(0.1, 1.5), 0.7)
    fall_starts = len(poses)
    mover.fall(draw_fall(MODEL, scale, random).placed(mover.walker.where))
    poses += run(mover)
    mover.get_up()
    poses += run(mover) + run(mover, 1, 1.0)

    series = BodyPose.series(poses)
    speeds = np.linalg.norm(np.diff(series.joints(), axis=0), axis=-1) / DT
    turns = series.joint_turns()
    # A foot swings at up to four times the walking speed, and a knee turns at about 8 rad/s.
    assert speeds[: fall_starts - 1].max() < 5.5
    assert speeds.max() < 7
    assert quaternions.angle_between(turns[1:], turns[:-1]).max() / DT < 15
    assert series.undersides().min() > -0.03


@pytest.mark.parametrize(("speed", "turn_rate"), [(0.3, 0), (0.7, 0), (1.8, 0), (1, 1), (0, -2)])
def test_a_foot_is_always_on_the_floor_and_does_not_slide(speed, turn_rate):
    mover = Mover(MODEL, 1.0, Pose2())
    run(mover, 2, speed, turn_rate)
    before = mover.walker.where
    poses = BodyPose.series(run(mover, 4, speed, turn_rate))
    if not turn_rate:
        assert mover.walker.where.x - before.x == pytest.approx(4 * speed, rel=0.02)
    feet = balls_of("l_hindfoot", "r_hindfoot")
    heights = poses.undersides()[:, feet]
    assert heights.min() > -0.005 and heights.min(1).max() < 0.01
    # The speed of a sole's point that touches the floor: its ball's, less what rolling explains.
    pitch = np.arcsin(-quaternions.rotate(poses.turns, quaternions.X)[..., 2])
    rolled = skeleton.SOLE_RADIUS * np.abs(np.diff(pitch[:, skeleton.BALL_SEGMENTS[feet]], axis=0))
    moved = np.linalg.norm(np.diff(poses.balls()[:, feet, :2], axis=0), axis=-1)
    touching = np.maximum(heights[1:], heights[:-1]) < 0.004
    steps = 7
    assert touching.any(1).mean() > 0.8
    assert np.where(touching, np.abs(moved - rolled), 0).max(1).sum() / steps < 0.02


def test_a_walker_comes_to_stand_with_feet_side_by_side():
    mover = Mover(MODEL, 1.0, Pose2())
    run(mover, 3, 1.2)
    left, right = run(mover, 2.5)[-1].joints()[[9, 15]]
    assert mover.activity == Activity.STANDING
    assert left - right == pytest.approx([0, 0.19, 0], abs=0.04)


@pytest.mark.parametrize("height", [0.3, 0.45, 0.65])
def test_a_sitter_rests_on_the_seat(height):
    seat = Seat(Pose2(2, 1, 0.5), height, 0.22)
    mover = Mover(MODEL, 1.0, seat.standing_place(1.0))
    mover.sit_down(seat)
    pose = run(mover)[-1]
    assert pose.root[:2] == pytest.approx([2, 1], abs=0.01)
    assert pose.undersides()[balls_of("pelvis")].min() == pytest.approx(height, abs=0.01)
    assert pose.undersides().min() == pytest.approx(0, abs=0.01 if height < 0.6 else 0.06)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_sleeper_gets_over_the_edge_and_rests_on_the_mattress(side):
    mover = Mover(MODEL, 1.0, Pose2())
    bed = bed_behind(Pose2(), 1.0, side)
    mover.sit_down(bed.edge)
    mover.skip_to_end()
    mover.lie_down(bed)
    poses = BodyPose.series(run(mover))
    over_the_bed = poses.balls()[..., 0] < -0.26
    assert poses.undersides()[over_the_bed].min() > 0.5 - 0.04
    lying = poses[-1]
    for segment in ("pelvis", "t10", "l_hand", "r_hand", "l_calf", "r_calf"):
        assert lying.undersides()[balls_of(segment)].min() == pytest.approx(0.5, abs=0.03)
    head = bed.where.inverse().apply(lying.joints()[skeleton.SKULL, :2])
    assert head == pytest.approx([-0.57, 0], abs=0.03)


def test_falls_vary_and_end_with_trunk_head_and_limbs_on_the_floor():
    falls = [draw_fall(MODEL, 1.0, np.random.default_rng(seed)) for seed in range(20)]
    assert {fall.forwards for fall in falls} == {True, False}
    for fall in falls:
        lying = fall.frames[-1]
        assert (lying.joints()[skeleton.SKULL, 0] > 0) == fall.forwards
        assert lying.balls()[:, 2].max() < 0.25
        for segment in ("pelvis", "t10", "skull", "l_hand", "r_hand", "l_hindfoot", "r_hindfoot"):
            assert -1e-6 < lying.undersides()[balls_of(segment)].min() < 0.045, segment
    assert np.std([fall.frames[-1].joints()[6, 1] for fall in falls]) > 0.05


def test_movements_out_of_order_are_refused_and_change_nothing():
    mover, bed = Mover(MODEL, 1.0, Pose2()), bed_behind(Pose2(), 1.0)
    fall = draw_fall(MODEL, 1.0, np.random.default_rng(0))
    moves = {
        "walk": lambda: mover.walk(1.0),
        "sit_down": lambda: mover.sit_down(bed.edge),
        "lie_down": lambda: mover.lie_down(bed),
        "fall": lambda: mover.fall(fall),
    } | {name: getattr(mover, name) for name in ("rise", "stand_up", "get_up")}

    def only(*legal):
        before = mover.activity
        for name in sorted(moves.keys() - set(legal)):
            with pytest.raises(IllegalMovement):
                moves[name]()
        assert mover.activity == before

    for move, then in [
        ("sit_down", ("stand_up", "lie_down")),
        ("lie_down", ("rise",)),
        ("rise", ("stand_up", "lie_down")),
        ("stand_up", ("walk", "sit_down", "fall")),
        ("fall", ("get_up",)),
    ]:
        moves[move]()
        only()
        mover.skip_to_end()
        only(*then)


def test_nobody_sits_down_on_a_seat_across_the_room():
    with pytest.raises(IllegalMovement, match="starts at"):
        Mover(MODEL, 1.0, Pose2()).sit_down(Seat(Pose2(3, 0), 0.45, 0.2))
