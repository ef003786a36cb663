"""Tells which of a scan's returns are people: those that move, or did a while ago."""

import math
from collections import deque

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_geometry.compiled import compiled
from tandem_navigation.obstacles import nearest_point
from tandem_navigation.scan import Scan

RANGE = 4.0  # metres
LOOK_BACK = (0.3, 0.9)  # seconds; the longer one outlasts a planted foot
MOVED = 0.12  # metres that an earlier scan must have seen past a return
CLUSTER_GAP = 0.10  # metres between neighbouring returns on one thing
LEGS_WIDTH = 0.55  # metres: two legs side by side, or one foot behind the other
BESIDE = 0.7  # metres within which no camera can check what lies around a person
FOLLOW = 0.25  # metres from a return to the one in the scan before whose past it inherits


class LegTracker:
    """Holds the latest scan's near returns as `points`, in a fixed frame, and masks over them.

    `moving` are where an earlier scan saw free floor. `slim` belong to something no wider than
    a pair of legs. `alive` were taken for a person within the last `memory` seconds, and stay so
    while the robot is beside them. `legs` are both.
    """

    def __init__(self, memory: float) -> None:
        self._memory = memory
        self._earlier: deque[tuple[Scan, Pose2]] = deque()
        self._time = 0.0
        self._last_person = np.empty(0)
        self.points = np.empty((0, 2))
        self.moving = np.empty(0, dtype=bool)
        self.slim = np.empty(0, dtype=bool)

    @property
    def alive(self) -> Array:
        return self._last_person > self._time - self._memory

    @property
    def legs(self) -> Array:
        return np.asarray(self.slim & self.alive)

    def update(self, scan: Scan, pose: Pose2) -> None:
        points = pose.apply(scan.ends[scan.hits & (scan.reach < RANGE)])
        slim, moving = _classify(points, self._appeared(points, scan.time))
        last_person = np.where(moving, scan.time, -math.inf)
        if (alive := self.alive).any():
            heirs = np.flatnonzero(nearest_point(points, self.points[alive])[0] < FOLLOW)
            before = nearest_point(points[heirs], self.points)[1]
            beside = np.hypot(*(points[heirs] - pose.xy).T) < BESIDE
            paused = (scan.time - self._time) * (beside & alive[before])
            last_person[heirs] = np.maximum(last_person[heirs], self._last_person[before] + paused)
        self.points, self.moving, self.slim = points, moving, slim
        self._time, self._last_person = scan.time, last_person
        self._earlier.append((scan, pose))
        while self._earlier[0][0].time < scan.time - LOOK_BACK[-1]:
            self._earlier.popleft()

    def mark(self, chosen: Array) -> None:
        """Take the slim ones of these returns for a person, on other evidence."""
        self._last_person[chosen & self.slim] = self._time

    def _appeared(self, points: Array, time: float) -> Array:
        appeared = np.zeros(len(points), dtype=bool)
        for age in LOOK_BACK if self._earlier else ():
            misses = [abs(time - age - scan.time) for scan, _ in self._earlier]
            scan, pose = self._earlier[misses.index(min(misses))]
            appeared |= scan.sees_past(points, pose, MOVED)
        return appeared


@compiled
def _classify(points: Array, appeared: Array) -> tuple[Array, Array]:
    """Which returns are slim and which move, cluster by cluster in the order of the beams."""
    slim, moving = np.zeros_like(appeared), np.zeros_like(appeared)
    first = 0
    for last in range(len(points)):
        x, y = points[last, 0], points[last, 1]
        following = min(last + 1, len(points) - 1)
        step = math.hypot(points[following, 0] - x, points[following, 1] - y)
        if following > last and step <= CLUSTER_GAP:
            continue
        width, appearances = 0.0, 0
        for index in range(first, last + 1):
            width = max(width, math.hypot(points[index, 0] - x, points[index, 1] - y))
            appearances += appeared[index]
        for index in range(first, last + 1):
            slim[index] = width < LEGS_WIDTH
            # A single return can be a chair's leg that the earlier beams went by.
            moving[index] = appeared[index] and appearances >= 2
        first = last + 1
    return slim, moving
