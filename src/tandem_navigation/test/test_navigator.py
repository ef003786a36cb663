import math
from dataclasses import replace

import numpy as np
import pytest
from flat_world import DRIVE, FlatWorld, Walker, patch, room

from tandem_core.frames import Pose2
from tandem_navigation.navigator import Outcome, Trip
from tandem_navigation.obstacles import Velocity


def divided(*gaps):
    """A room of 6 by 5 m, cut at x = 3 by a wall with gaps (from, to)."""
    edges = [0, *(edge for gap in gaps for edge in gap), 5]
    return room(6, 5, *((3, a, 3.1, b) for a, b in zip(edges[::2], edges[1::2], strict=True)))


def test_an_open_way_is_driven_near_top_speed_and_ends_facing_as_asked():
    world = FlatWorld(room(8, 4), Pose2(1, 2, 0))
    assert world.go(6, 2, 1.0).outcome is Outcome.ARRIVED
    assert world.time < 5 / 0.5 + 2
    assert (world.pose.x, world.pose.y, world.pose.yaw) == pytest.approx((6, 2, 1), abs=0.1)


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize("turn", [0, 0.4, math.pi / 4])
def test_a_gap_of_seventy_centimetres_is_passed_without_recovery(saved, turn):
    frame = Pose2(yaw=turn)
    grid = divided((2, 2.7))
    grid = replace(grid, origin=frame @ grid.origin)
    world = FlatWorld(grid, frame @ Pose2(2.4, 1, 0), grid if saved else None)
    trip = world.go(*frame.apply(np.array([3.7, 1.0])))
    assert (trip.outcome, trip.watchdog.recoveries) == (Outcome.ARRIVED, 0)
    assert world.least_gap > 0.04


@pytest.mark.parametrize(
    "changes",
    [
        {"drive": DRIVE | {"max_speed": 1.5}},
        {"drive": DRIVE | {"acceleration": 0.3, "max_turn_rate": 0.5}},
        {"radius": 0.33},
    ],
)
def test_other_robots_pass_a_door_too(changes):
    world = FlatWorld(divided((2, 2.9)), Pose2(1, 1, 3), **changes)
    assert world.go(5, 1).outcome is Outcome.ARRIVED
    assert world.least_gap > 0


def test_a_door_that_was_shut_since_the_map_is_gone_around():
    world = FlatWorld(divided((3.8, 4.7)), Pose2(1.5, 1), divided((0.6, 1.5), (3.8, 4.7)))
    assert world.go(4.5, 1).outcome is Outcome.ARRIVED
    assert world.least_gap > 0.04


def test_a_door_that_was_opened_since_the_map_is_used():
    world = FlatWorld(divided((0.6, 1.5)), Pose2(1.5, 1), divided())
    assert world.go(4.5, 1).outcome is Outcome.ARRIVED


def test_a_blocked_way_is_given_up_after_recoveries():
    world = FlatWorld(divided(), Pose2(1.5, 1), divided((0.6, 1.5)))
    trip = world.go(4.5, 1)
    assert trip.outcome is Outcome.STUCK
    assert trip.watchdog.recoveries >= 3
    assert world.time < 25
    assert world.least_gap > 0.04


@pytest.mark.parametrize("goal", [(3.5, 2.5), (-2, 2), (9000, 9000)])
def test_a_goal_out_of_reach_is_given_up_promptly(goal):
    grid = room(6, 5, (3, 2, 4, 3))
    world = FlatWorld(grid, Pose2(1, 1), grid)
    assert world.go(*goal).outcome is Outcome.NO_PATH
    assert world.time < 2


def test_while_mapping_a_goal_outside_the_walls_is_given_up_once_they_are_seen():
    world = FlatWorld(room(6, 5, (3, 2, 4, 3)), Pose2(1, 1))
    assert world.go(8, 4).outcome in (Outcome.NO_PATH, Outcome.STUCK)
    assert world.time < 30


def test_a_goal_too_near_a_wall_ends_beside_it():
    world = FlatWorld(room(4, 4), Pose2(2, 2))
    assert world.go(3.88, 2).outcome is Outcome.ARRIVED
    assert math.dist(world.pose.xy, (3.88, 2)) < 0.35
    assert world.least_gap > 0.02


def test_someone_standing_in_the_way_gets_a_wide_berth():
    grid = room(7, 4)
    world = FlatWorld(grid, Pose2(1, 2), grid, [Walker(np.array([3.5, 2.0]))])
    assert world.go(6, 2).outcome is Outcome.ARRIVED
    assert world.least_person_gap > 0.3


@pytest.mark.parametrize("start", [3.0, 4.0, 4.5, 5.0])
def test_the_robot_stands_still_when_someone_crosses_close_by(start):
    walker = Walker(np.array([2.8, 1 + start]), [(2.8, 0.3)], speed=1.2)
    world = FlatWorld(room(6, 7), Pose2(1, 1.5), walkers=[walker])
    assert world.go(5, 1.5).outcome is Outcome.ARRIVED
    assert world.least_person_gap > 0.05


def test_someone_who_follows_does_not_hold_the_robot_up():
    walker = Walker(np.array([0.3, 0.6]), [(7.5, 0.6)])
    world = FlatWorld(room(8, 1.2), Pose2(1.5, 0.6), walkers=[walker])
    assert world.go(6.5, 0.6).outcome is Outcome.ARRIVED
    assert world.time < 20
    assert world.least_person_gap > 0.05


def test_someone_in_the_only_door_is_waited_for():
    grid = divided((2, 2.9))
    walker = Walker(np.array([3.05, 2.45]))
    world = FlatWorld(grid, Pose2(1, 2.45), grid, [walker])
    trip = Trip(np.array([5, 2.45]), None, 0.0)
    while trip.outcome is None:
        if world.time == 15:
            walker.route = [(4, 2.45), (4, 4.5)]
        world.step(trip)
    assert trip.outcome is Outcome.ARRIVED
    assert world.least_person_gap > 0.1


@pytest.mark.parametrize(("height", "margin"), [(0.04, 0.1), (0.75, 0.03)])
def test_what_only_the_camera_sees_is_gone_around(height, margin):
    world = FlatWorld(room(6, 3), Pose2(1, 1), unseen=patch(3, 0, 3.1, 1.9, height))
    assert world.go(4, 0.6).outcome is Outcome.ARRIVED
    assert world.least_gap > margin


def test_without_scans_the_robot_stands_and_gives_up():
    world = FlatWorld(room(4, 4), Pose2(1, 2))
    world.step(Velocity())
    trip = Trip(np.array([3.0, 2.0]), None, 1.0)
    assert world.navigator.drive(trip, 1.0, world.pose) == Velocity()
    world.navigator.drive(trip, 7.0, world.pose)
    assert trip.outcome is Outcome.BLIND
