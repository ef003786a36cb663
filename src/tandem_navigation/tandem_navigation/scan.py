"""One sweep of a planar lidar, and what follows from it alone."""

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_geometry.compiled import compiled

SURFACE_SPAN = 0.12  # metres to each side of a return over which its surface's direction is taken
WALL_CELL = 0.07  # metres before a wall within which a beam may be in one of its cells
FLATNESS = 0.035  # metres that a return may lie off a straight surface, noise included


@dataclass(frozen=True, eq=False)
class Scan:
    """Ranges in metres as in REP 117: +inf where nothing was hit, NaN or -inf where invalid.

    `mount` is the lidar's pose on the robot. Points and directions are in the robot's frame.
    """

    time: float
    ranges: Array
    first_angle: float
    angle_step: float
    max_range: float
    mount: Pose2 = field(default_factory=Pose2)

    @cached_property
    def hits(self) -> Array:
        """Which beams met something."""
        return np.asarray((self.ranges > 0) & (self.ranges < self.max_range))

    @cached_property
    def reach(self) -> Array:
        """How far each beam is known to be clear."""
        return np.where(self.ranges > 0, np.minimum(self.ranges, self.max_range), 0.0).astype(float)

    @cached_property
    def directions(self) -> Array:
        return _directions(self.mount.yaw + self.first_angle, self.angle_step, len(self.ranges))

    @cached_property
    def ends(self) -> Array:
        """Where each beam ends, whether it hit or not."""
        return np.asarray(self.mount.xy + self.directions * self.reach[:, None])

    @cached_property
    def normals(self) -> Array:
        """For each beam the unit normal of the flat surface that it hit, or zeros."""
        return np.asarray(_normals(self.ends, self.hits))

    def clear_ends(self, limit: float = math.inf) -> Array:
        """Where each beam stops being evidence of free cells.

        A beam that grazes a wall runs through the wall's cells long before it hits.
        """
        return _clear_ends(self.ends, self.reach, self.directions, self.normals, limit)

    def sees_past(self, points: Array, pose: Pose2, by: float) -> Array:
        """Whether the five beams around each point all run on for `by` metres behind it.

        `pose` is where the robot was for this scan, in the frame of the points.
        """
        lidar = pose @ self.mount
        first = lidar.yaw + self.first_angle
        return _sees_past(points - lidar.xy, self.reach, first, self.angle_step, by)


@lru_cache(maxsize=8)
def _directions(first: float, step: float, count: int) -> Array:
    angles = first + step * np.arange(count)
    return np.column_stack([np.cos(angles), np.sin(angles)])


@compiled
def _clear_ends(ends: Array, reach: Array, beams: Array, normals: Array, limit: float) -> Array:
    clear = ends.copy()
    for beam in range(len(ends)):
        facing = abs(normals[beam, 0] * beams[beam, 0] + normals[beam, 1] * beams[beam, 1])
        doubt = WALL_CELL / max(facing, 0.07) if facing > 0 else 1.5 * WALL_CELL
        back = min(max(doubt, reach[beam] - limit), reach[beam])
        clear[beam, 0] -= back * beams[beam, 0]
        clear[beam, 1] -= back * beams[beam, 1]
    return clear


@compiled
def _sees_past(offsets: Array, reach: Array, first: float, step: float, by: float) -> Array:
    all_round = step * (len(reach) + 1) >= 2 * math.pi
    past = np.ones(len(offsets), dtype=np.bool_)
    for index in range(len(offsets)):
        x, y = offsets[index, 0], offsets[index, 1]
        middle = round((math.atan2(y, x) - first) % (2 * math.pi) / step)
        needed = math.sqrt(x * x + y * y) + by
        for beam in range(middle - 2, middle + 3):
            if not (all_round or 0 <= beam < len(reach)) or reach[beam % len(reach)] <= needed:
                past[index] = False
    return past


@compiled
def _normals(points: Array, hits: Array) -> Array:
    count = len(points)
    normals = np.zeros((count, 2))
    for beam in range(1, count - 1):
        low, high = beam - 1, beam + 1
        while low > 0 and hits[low] and _apart(points, low, beam) < SURFACE_SPAN:
            low -= 1
        while high < count - 1 and hits[high] and _apart(points, high, beam) < SURFACE_SPAN:
            high += 1
        # At the end of a wall only one side of the return is flat.
        for first, last in ((low, high), (low - 1, beam), (beam, high + 1)):
            if first < 0 or last >= count or not hits[first : last + 1].all():
                continue
            length = max(_apart(points, first, last), 1e-9)
            x = (points[first, 1] - points[last, 1]) / length
            y = (points[last, 0] - points[first, 0]) / length
            bulge = longest_step = 0.0
            for other in range(first + 1, last + 1):
                dx, dy = points[other, 0] - points[first, 0], points[other, 1] - points[first, 1]
                bulge = max(bulge, abs(x * dx + y * dy))
                longest_step = max(longest_step, _apart(points, other - 1, other))
            # A jump from a post to what lies behind it is straight too, along the beam.
            if bulge < FLATNESS and longest_step < 0.75 * length:
                normals[beam, 0], normals[beam, 1] = x, y
                break
    return normals


@compiled
def _apart(points: Array, a: int, b: int) -> float:
    return math.sqrt((points[a, 0] - points[b, 0]) ** 2 + (points[a, 1] - points[b, 1]) ** 2)
