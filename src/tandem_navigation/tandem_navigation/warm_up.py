"""Runs each algorithm once on a made-up scan, so that its loops are compiled before a run starts.

Compiling takes seconds the first time, and a run in real time does not wait for that.
"""

import math

import numpy as np

from tandem_core.frames import Pose2
from tandem_core.scenario.robot import Robot
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_navigation.guard import Guard
from tandem_navigation.navigator import Navigator, Trip
from tandem_navigation.obstacles import Velocity
from tandem_navigation.scan import Scan
from tandem_navigation.slam import Slam


def warm_up_slam(robot: Robot) -> None:
    Slam(robot.drive, Pose2()).update(_round_room(robot, 0.0), Pose2())


def warm_up_navigator(robot: Robot) -> None:
    navigator = Navigator(robot)
    navigator.set_map(OccupancyMap(np.zeros((1, 1), np.int8), 0.05))
    for time in (0.0, 0.1):
        navigator.add_scan(_round_room(robot, time), Pose2())
    navigator.drive(Trip(np.array([1.0, 0.0]), None, 0.1), 0.1, Pose2())


def warm_up_guard(robot: Robot) -> None:
    guard = Guard(robot)
    for time in (0.0, 0.1):
        guard.surroundings.add_scan(_round_room(robot, time), Pose2())
    guard.surroundings.add_bumps(0.1, np.ones((1, 2)))
    guard.limit(Velocity(0.1, 0.0), 0.1, Pose2(), Velocity())


def _round_room(robot: Robot, time: float) -> Scan:
    return Scan(time, np.full(16, robot.radius + 2), -math.pi, math.tau / 16, robot.radius + 3)
