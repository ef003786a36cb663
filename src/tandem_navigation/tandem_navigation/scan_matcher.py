"""Finds the pose at which a scan fits the map best, given what odometry expects.

Iterative closest points with robust weights. A return on a flat surface only constrains the pose
across that surface, so along a corridor the odometry decides.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tandem_core.frames import Array, Pose2, wrap_angle
from tandem_geometry.compiled import compiled
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_navigation.scan import Scan

# Metres, one for each iteration: misfits beyond this lose their pull, as people's legs must.
ROBUST_SCALES = (0.2, 0.12, 0.07, 0.05, 0.04)
RETURN_ERROR = 0.05  # metres; more than the lidar's noise, as neighbours share the map's errors
SEARCH_CELLS = 7
FITS_WITHIN = 0.08  # metres


@dataclass(frozen=True, eq=False)
class Surfaces:
    """A point in each cell where `present` (int8) is positive, at `offsets` (x, y) in cells."""

    present: Array
    offsets: Array
    resolution: float
    origin: Pose2

    @staticmethod
    def of(grid: OccupancyMap) -> "Surfaces":
        """The outlines of a finished map's obstacles."""
        occupied = grid.occupied.astype(np.uint8)
        cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        outline = (occupied - cv2.erode(occupied, cross)).astype(np.int8)
        # Zeros take no memory until they are written, which matters on a large map.
        offsets = np.zeros((*outline.shape, 2), np.float32)
        offsets[outline > 0] = 0.5
        return Surfaces(outline, offsets, grid.resolution, grid.origin)


@dataclass(frozen=True, eq=False)
class Match:
    """A pose, its covariance over (x, y, yaw), and the share of returns that fit the map there."""

    pose: Pose2
    covariance: Array
    fit: float


def match_scan(scan: Scan, surfaces: Surfaces, expected: Pose2, covariance: Array) -> Match:
    """The most likely pose, from a Gaussian prior and the scan."""
    points, normals = scan.ends[scan.hits], scan.normals[scan.hits]
    turn = Pose2(yaw=surfaces.origin.yaw).matrix()[:3, :3]
    prior = np.linalg.inv(turn.T @ covariance @ turn)
    local = surfaces.origin.inverse() @ expected
    start = np.array([local.x, local.y, local.yaw])
    state, information, fitting = start.copy(), prior, 0
    for scale in ROBUST_SCALES:
        hessian, gradient, fitting = _normal_equations(
            points, normals, state, surfaces.present, surfaces.offsets, surfaces.resolution, scale
        )
        information = prior + hessian
        state -= np.linalg.solve(information, gradient + prior @ (state - start))
    pose = surfaces.origin @ Pose2(float(state[0]), float(state[1]), wrap_angle(float(state[2])))
    return Match(pose, turn @ np.linalg.inv(information) @ turn.T, fitting / max(len(points), 1))


@compiled
def _normal_equations(
    points: Array,
    normals: Array,
    state: Array,
    present: Array,
    offsets: Array,
    resolution: float,
    scale: float,
) -> tuple[Array, Array, int]:
    hessian, gradient, fitting = np.zeros((3, 3)), np.zeros(3), 0
    cos, sin = math.cos(state[2]), math.sin(state[2])
    for index in range(len(points)):
        x = cos * points[index, 0] - sin * points[index, 1]
        y = sin * points[index, 0] + cos * points[index, 1]
        dx, dy = _off_surface(
            present, offsets, (state[0] + x) / resolution, (state[1] + y) / resolution
        )
        if math.isinf(dx):
            continue
        dx, dy = dx * resolution, dy * resolution
        nx = cos * normals[index, 0] - sin * normals[index, 1]
        ny = sin * normals[index, 0] + cos * normals[index, 1]
        flat = nx != 0 or ny != 0
        misfit = abs(nx * dx + ny * dy) if flat else math.sqrt(dx * dx + dy * dy)
        fitting += misfit < FITS_WITHIN
        weight = (1.0 if flat else 0.5) / (RETURN_ERROR * (1 + (misfit / scale) ** 2)) ** 2
        for axis in range(1 if flat else 2):
            ax, ay = (nx, ny) if flat else (1.0 - axis, float(axis))
            slope = (ax, ay, ay * x - ax * y)
            for row in range(3):
                gradient[row] += weight * slope[row] * (ax * dx + ay * dy)
                for column in range(3):
                    hessian[row, column] += weight * slope[row] * slope[column]
    return hessian, gradient, fitting


@compiled
def _off_surface(present: Array, offsets: Array, x: float, y: float) -> tuple[float, float]:
    """From the nearest surface point to (x, y), in cells; infinite if none is near."""
    best, best_x, best_y = math.inf, math.inf, math.inf
    for reach in (1, 3, SEARCH_CELLS):
        for row in range(max(int(y) - reach, 0), min(int(y) + reach + 1, present.shape[0])):
            for column in range(max(int(x) - reach, 0), min(int(x) + reach + 1, present.shape[1])):
                if present[row, column] > 0:
                    dx, dy = x - column - offsets[row, column, 0], y - row - offsets[row, column, 1]
                    if dx * dx + dy * dy < best:
                        best, best_x, best_y = dx * dx + dy * dy, dx, dy
        if best <= reach * reach:
            break
    return best_x, best_y
