import math

import numpy as np
import pytest
from flat_world import FlatWorld, Walker, cloud_at, make_robot, patch, room, scan_at
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem_core.frames import Pose2
from tandem_navigation.guard import Guard
from tandem_navigation.obstacles import Braking, Velocity
from tandem_navigation.surroundings import SeenPerson, Surroundings

STILL = Velocity()


def guard_at(pose):
    guard = Guard(make_robot())
    guard.surroundings.add_scan(scan_at(room(4, 4), pose), pose)
    return guard


def drive(world, velocity, seconds):
    for _ in range(round(seconds * 10)):
        world.step(velocity)


@given(st.floats(0.01, 5), st.floats(0, 2), st.floats(0.01, 0.5), st.floats(0.1, 5))
def test_at_the_safe_speed_the_gap_closes_just_as_the_robot_stops(gap, oncoming, reaction, brake):
    speed = Braking(reaction, brake).safe_speed(gap, oncoming)
    times = np.linspace(0, reaction + speed / brake, 5000)
    closing = oncoming + np.minimum(speed, speed - brake * (times - reaction))
    closed = closing.mean() * times[-1]
    assert closed == pytest.approx(gap, rel=0.01) or (speed == 0 and closed >= gap * 0.99)


@settings(max_examples=5)
@given(st.lists(st.tuples(st.floats(-3, 3), st.floats(-2, 2)), min_size=5, max_size=5))
def test_no_driver_can_hit_a_wall(orders):
    world = FlatWorld(room(2, 1.5, (1.5, 0, 2, 0.6)), Pose2(0.8, 0.8))
    for speed, turn in orders:
        drive(world, Velocity(speed, turn), 1.5)
    assert world.least_gap > -0.02  # the world measures this in cells of 5 cm


@pytest.mark.parametrize("yaw", [0, 0.8, 1.4])
def test_driving_at_a_wall_ends_just_short_of_it(yaw):
    world = FlatWorld(room(2, 9), Pose2(1.4, 1, yaw))
    drive(world, Velocity(0.5, 0), 12)
    assert 0.01 < 2 - 0.22 - world.pose.x < 0.08


def test_against_a_wall_the_robot_may_turn_and_leave():
    pose = Pose2(3.77, 2)
    guard = guard_at(pose)
    assert guard.limit(Velocity(0.3, 1), 0, pose, STILL) == Velocity(0, 1)
    assert guard.limit(Velocity(-0.3, 0), 0, pose, STILL) == Velocity(-0.3, 0)


def test_stale_scans_and_senseless_commands_stop_the_robot():
    pose = Pose2(2, 2)
    guard = guard_at(pose)
    assert guard.limit(Velocity(0.3, 1), 0.2, pose, STILL) == Velocity(0.3, 1)
    assert guard.limit(Velocity(0.3, 1), 0.5, pose, STILL) == STILL
    assert guard.limit(Velocity(math.nan, 0), 0, pose, STILL) == STILL


def test_a_robot_without_lidar_is_passed_through():
    assert Guard(make_robot(lidar=None)).limit(Velocity(1, 2), 9, Pose2(), STILL) == Velocity(1, 2)


def test_after_a_bump_only_the_way_back_is_open():
    pose = Pose2(2, 2)
    guard = guard_at(pose)
    guard.surroundings.add_bumps(0, np.array([[2.2, 2.09]]))
    assert guard.limit(Velocity(0.2, 0), 0, pose, STILL) == STILL
    assert guard.limit(Velocity(-0.2, 0), 0, pose, STILL) == Velocity(-0.2, 0)


def test_a_hand_on_the_floor_is_remembered_until_floor_is_seen_there():
    world = FlatWorld(room(6, 3), Pose2(1, 1.5), unseen=patch(3, 1.45, 3.1, 1.55, 0.03))
    drive(world, Velocity(0.5, 0), 6)
    assert 0.07 < world.least_gap < 0.25
    world.unseen = np.empty((0, 3))
    drive(world, Velocity(0.5, 0), 1)
    assert world.pose.x < 2.8
    drive(world, Velocity(-0.5, 0), 2.5)
    drive(world, Velocity(0.5, 0), 5)
    assert world.pose.x > 3.3


def test_unseen_floor_beside_somebody_who_fell_is_not_driven_on():
    arm_too_near_to_see = patch(1.6, 1.45, 1.75, 1.55, 0.05)
    world = FlatWorld(room(6, 3), Pose2(1, 1.5), unseen=arm_too_near_to_see)
    world.step(STILL)
    fallen = SeenPerson(np.array([2.4, 1.9]), upright=False, fallen=True)
    world.guard.surroundings.add_people(0, [fallen])
    drive(world, Velocity(0.5, 0), 3)
    assert world.least_gap > 0.1
    drive(world, Velocity(-0.3, 0), 1.5)
    assert world.pose.x < 0.9


def test_somebody_who_walks_up_and_stands_keeps_their_margin():
    walker = Walker(np.array([3.0, 3.0]), [(3, 1.5)])
    world = FlatWorld(room(6, 4), Pose2(0.5, 1.5), walkers=[walker])
    drive(world, Velocity(0.5, 0), 9)
    assert 0.05 < world.least_person_gap < 0.4


def test_the_margin_of_somebody_beside_the_robot_does_not_run_out():
    walker = Walker(np.array([3.0, 3.0]), [(3, 1.5)])
    world = FlatWorld(room(4, 4), Pose2(1.5, 1.5), walkers=[walker], unseen=np.empty((0, 3)))
    drive(world, Velocity(0.5, 0), 18)
    assert world.least_person_gap > 0.05


def test_a_body_is_forgotten_when_its_legs_have_left_but_a_table_top_is_not():
    grid, pose = room(6, 4), Pose2(1, 2)
    seen = np.vstack([patch(2, 1.3, 2.2, 1.5, 1.1), patch(2, 2.5, 2.3, 2.8, 0.75)])
    surroundings = Surroundings(make_robot())
    surroundings.add_scan(scan_at(grid, pose, 0, [(2.1, 1.4), (2.3, 2.8)]), pose)
    surroundings.add_cloud(0, cloud_at(pose, seen), pose)
    assert (surroundings.remembered(0).points[:, 1] < 2).any()
    for step in range(1, 5):
        surroundings.add_scan(scan_at(grid, pose, step / 10, [(2.3, 2.8)]), pose)
    assert surroundings.remembered(0.5).points[:, 1].min() == pytest.approx(2.5, abs=0.05)
