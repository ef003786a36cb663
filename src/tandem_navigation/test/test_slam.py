import math
from dataclasses import replace

import numpy as np
import pytest
from flat_world import FlatWorld, Walker, make_robot, room, scan_at

from tandem_core.frames import Pose2
from tandem_navigation.obstacles import Velocity
from tandem_navigation.pose_history import PoseHistory
from tandem_navigation.slam import Slam

FURNISHED = room(8, 6, (3, 2, 4, 3), (6, 0, 6.1, 2), (0, 4, 1, 4.5))


def test_a_scan_corrects_false_odometry():
    slam = Slam(make_robot().drive, Pose2(1, 1, 0), FURNISHED)
    found = slam.update(scan_at(FURNISHED, Pose2(1.5, 1.1, 0.2), 1.0), Pose2(0.55, 0.05, 0.12))
    assert (found.x, found.y, found.yaw) == pytest.approx((1.5, 1.1, 0.2), abs=0.03)


def test_the_built_map_shows_the_room_although_people_walk_in_it():
    walker = Walker(np.array([2.0, 5.0]), [(7, 5), (2, 5), (7, 5), (2, 5)])
    world = FlatWorld(FURNISHED, Pose2(1, 1, 0), walkers=[walker])
    world.go(5, 1)
    world.go(5, 3.6)
    built = world.slam.map()
    assert world.worst_error < 0.04
    assert built.look_up(built.free, np.linspace((2.6, 5), (7, 5), 50), False).all()
    face = np.linspace((3.1, 2.02), (3.9, 2.02), 9)
    assert built.look_up(built.occupied, face, False).all()
    assert built.look_up(built.unknown, np.array([3.5, 2.5]), False)


@pytest.mark.parametrize("saved", [False, True])
def test_in_a_bare_corridor_the_odometry_decides_how_far_along(saved):
    corridor = room(60, 1.6)
    world = FlatWorld(corridor, Pose2(25, 0.8, 0), corridor if saved else None)
    world.go(33, 0.8)
    # Eight metres at 2 cm per root metre on each of two wheels is 4 cm, one sigma.
    assert world.worst_error < 0.2


def test_moved_furniture_does_not_drag_the_pose_nor_change_a_saved_map():
    moved = room(8, 6, (3.2, 2.15, 4.2, 3.15), (6, 0, 6.1, 2), (0, 4, 1, 4.5))
    before = FURNISHED.cells.copy()
    world = FlatWorld(moved, Pose2(2, 1.5, 0), FURNISHED)
    world.go(5, 3.5)
    assert world.worst_error < 0.06
    assert (world.slam.map().cells == before).all()


@pytest.mark.parametrize("resolution", [0.02, 0.2])
def test_saved_maps_of_any_resolution_and_turn(resolution):
    origin = Pose2(-30, 12, 2.1)
    grid = replace(FURNISHED.resampled(resolution), origin=origin)
    world = FlatWorld(grid, origin @ Pose2(1, 1), grid)
    goal = origin.apply(np.array([5.0, 4.0]))
    world.go(*goal)
    assert math.dist(world.pose.xy, goal) < 0.15


def test_the_pose_is_found_again_after_a_shove():
    world = FlatWorld(FURNISHED, Pose2(2, 1, 0), FURNISHED)
    world.step(Velocity())
    world.pose = Pose2(2.4, 1.3, 0.3)
    for _ in range(25):
        world.step(Velocity())
    assert math.dist((world.slam.correction @ world.odometry).xy, (2.4, 1.3)) < 0.05


@pytest.mark.parametrize("value", [math.inf, -math.inf, math.nan, 0.0])
def test_a_scan_without_returns_leaves_the_odometry_alone(value):
    slam = Slam(make_robot().drive, Pose2(1, 1, 0))
    scan = replace(scan_at(FURNISHED, Pose2(1, 1, 0)), ranges=np.full(360, value))
    found = slam.update(scan, Pose2(0.5, 0, 0.1))
    assert (found.x, found.y, found.yaw) == pytest.approx((1.5, 1, 0.1))


def test_history_turns_the_short_way_round():
    history = PoseHistory()
    history.add(1.0, Pose2(0, 0, 3.0))
    history.add(2.0, Pose2(2, 0, -3.0))
    assert (history.at(1.5).x, history.at(1.5).yaw) == pytest.approx((1, math.pi))
