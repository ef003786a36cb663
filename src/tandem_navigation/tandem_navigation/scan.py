"""One sweep of a planar lidar, and what follows from it alone."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_geometry.compiled import compiled

SURFACE_SPAN = 0.12  # metres to each side of a return over which its surface's direction is taken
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
        angles = self.mount.yaw + self.first_angle + self.angle_step * np.arange(len(self.ranges))
        return np.column_stack([np.cos(angles), np.sin(angles)])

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
        facing = np.abs((self.normals * self.directions).sum(axis=1))
        doubt = 0.07 / np.where(facing > 0, np.maximum(facing, 0.07), 0.7)
        lengths = np.clip(self.reach - doubt, 0, limit)
        return np.asarray(self.mount.xy + self.directions * lengths[:, None])

    def sees_past(self, points: Array, by: float) -> Array:
        """Whether the five beams around each point all run on for `by` metres behind it."""
        local = self.mount.inverse().apply(points)
        turned = (np.arctan2(local[:, 1], local[:, 0]) - self.first_angle) % math.tau
        beams = np.minimum(np.rint(turned / self.angle_step).astype(int), len(self.ranges))
        return np.asarray(self._least_reach[beams] > np.hypot(local[:, 0], local[:, 1]) + by)

    @cached_property
    def _least_reach(self) -> Array:
        """One entry more than there are beams, for directions beyond the last."""
        all_round = self.angle_step * (len(self.ranges) + 1) >= math.tau
        reach = self.reach
        padded = np.concatenate([reach[-2:] * all_round, reach, reach[:3] * all_round])
        return np.asarray(np.minimum.reduce([padded[k : k + len(reach) + 1] for k in range(5)]))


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
