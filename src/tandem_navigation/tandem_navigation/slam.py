"""Keeps the robot's pose with a Kalman filter over odometry and scan matches, and maps."""

import math
from itertools import product

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_core.scenario.robot import Drive
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_navigation.occupancy_grid import RESOLUTION, OccupancyGrid
from tandem_navigation.scan import Scan
from tandem_navigation.scan_matcher import Match, Surfaces, match_scan

# Variance per second that odometry does not know of, such as a slip or a shove: m2, m2, rad2.
DISTURBANCE = np.diag([3e-4, 3e-4, 3e-4])
LOST_BELOW = 0.45  # share of returns that fit the map
SEARCH_COVARIANCE = np.diag([0.3, 0.3, 0.2]) ** 2
SEARCH_PERIOD = 1.0  # seconds between searches while the fit stays poor


class Slam:
    """Localises in `saved` if that is given, and otherwise in the map that it builds.

    `correction` is the pose of the odometry frame in the map.
    """

    def __init__(self, drive: Drive, start: Pose2, saved: OccupancyMap | None = None) -> None:
        self.correction = start
        self._drive = drive
        self._saved = saved
        self._saved_surfaces = saved and Surfaces.of(working_copy(saved))
        self._grid = OccupancyGrid(start)
        self._covariance = np.diag([0.02, 0.02, 0.02]) ** 2
        self._odometry = Pose2()
        self._time = 0.0
        self._next_search = 0.0

    def map(self) -> OccupancyMap:
        return self._saved or self._grid.snapshot()

    def update(self, scan: Scan, odometry: Pose2) -> Pose2:
        """The pose at which the scan was taken, given the odometry of that moment."""
        expected = self.correction @ odometry
        covariance = self._predicted_covariance(odometry, expected.yaw, scan.time - self._time)
        surfaces = self._saved_surfaces or self._grid.surfaces()
        match = match_scan(scan, surfaces, expected, covariance)
        if match.fit < LOST_BELOW and scan.time >= self._next_search:
            self._next_search = scan.time + SEARCH_PERIOD
            match = _search_around(scan, surfaces, match)
        if self._saved is None:
            self._grid.insert(scan, match.pose)
        self.correction = match.pose @ odometry.inverse()
        self._covariance, self._odometry, self._time = match.covariance, odometry, scan.time
        return match.pose

    def _predicted_covariance(self, odometry: Pose2, yaw: float, elapsed: float) -> Array:
        step = self._odometry.inverse() @ odometry
        cos, sin, separation = math.cos(yaw), math.sin(yaw), self._drive.wheel_separation
        wheel_travel = np.abs(step.x + np.array([-0.5, 0.5]) * step.yaw * separation)
        by_wheel = np.array([[cos / 2, cos / 2], [sin / 2, sin / 2], [-1, 1]])
        by_wheel[2] /= separation
        by_pose = np.array([[1, 0, -sin * step.x], [0, 1, cos * step.x], [0, 0, 1]])
        wheel_noise = np.diag(max(self._drive.odometry_noise, 0.01) ** 2 * wheel_travel)
        moved = by_pose @ self._covariance @ by_pose.T + by_wheel @ wheel_noise @ by_wheel.T
        if self._drive.kind != "differential":
            sideways = np.array([-sin, cos, 1 / separation])
            moved += np.diag(max(self._drive.odometry_noise, 0.01) ** 2 * abs(step.y) * sideways**2)
        return np.asarray(moved + DISTURBANCE * max(elapsed, 0))


def working_copy(grid: OccupancyMap) -> OccupancyMap:
    """A saved map at the robot's own resolution, without its empty rim."""
    return grid.cropped(margin=2.0).resampled(RESOLUTION)


def _search_around(scan: Scan, surfaces: Surfaces, poor: Match) -> Match:
    """A clearly better match from starts round about, if there is one."""
    if scan.hits.sum() < 12:
        return poor
    shifts = ((0.0, 0.0), (0.4, 0.0), (-0.4, 0.0), (0.0, 0.4), (0.0, -0.4))
    matches = [
        match_scan(scan, surfaces, poor.pose @ Pose2(x, y, yaw), SEARCH_COVARIANCE)
        for (x, y), yaw in product(shifts, (0.0, -0.12, 0.12, -0.3, 0.3))
    ]
    best = max(matches, key=lambda match: match.fit)
    return best if best.fit > max(poor.fit + 0.25, 0.6) else poor
