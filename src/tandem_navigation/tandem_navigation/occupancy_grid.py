"""The map that a robot builds from its scans."""

import math

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_geometry.compiled import compiled
from tandem_geometry.occupancy_map import FREE, OCCUPIED, UNKNOWN, OccupancyMap
from tandem_navigation.scan import Scan
from tandem_navigation.scan_matcher import Surfaces

RESOLUTION = 0.05
GROWTH = 40  # cells added beyond what is needed, so that the grid is seldom copied
# Log odds in steps of one beam passing. A foot has to rest for a second to get into the map.
HIT = 3
SUREST_FREE = -30
SUREST_OCCUPIED = 40
SETTLED = 200  # returns after which a cell's surface point moves no more, which stops drift


class OccupancyGrid:
    """Log odds for each cell, and the mean of the returns in it. It grows as needed."""

    def __init__(self, around: Pose2) -> None:
        self._corner = np.floor(around.xy / RESOLUTION).astype(int)
        self._odds = np.zeros((1, 1), np.int8)
        self._returns = np.zeros((1, 1), np.uint8)
        self._offsets = np.zeros((1, 1, 2), np.float32)

    def insert(self, scan: Scan, pose: Pose2) -> None:
        """Add a scan that was taken at `pose`."""
        ends, lidar = pose.apply(scan.ends), pose.apply(scan.mount.xy)
        self._cover(np.vstack([ends, lidar]))
        hits = self._coordinates(ends[scan.hits])
        columns, rows = hits.astype(int).T
        before = self._odds[rows, columns]
        clear = self._coordinates(pose.apply(scan.clear_ends()))
        count_passes(self._odds, self._coordinates(lidar), clear, SUREST_FREE)
        self._odds[rows, columns] = np.minimum(before + HIT, SUREST_OCCUPIED)

        returns = np.where(before > 0, self._returns[rows, columns], 0) + 1
        weights = np.where(returns > SETTLED, 0, 1 / returns)[:, None]
        self._offsets[rows, columns] += weights * (hits % 1 - self._offsets[rows, columns])
        self._returns[rows, columns] = np.minimum(returns, SETTLED)

    def surfaces(self) -> Surfaces:
        return Surfaces(self._odds, self._offsets, RESOLUTION, self._origin())

    def snapshot(self) -> OccupancyMap:
        cells = np.array([FREE, UNKNOWN, OCCUPIED], np.int8)[np.sign(self._odds) + 1]
        return OccupancyMap(cells, RESOLUTION, self._origin())

    def _origin(self) -> Pose2:
        return Pose2(*(self._corner * RESOLUTION).tolist())

    def _coordinates(self, points: Array) -> Array:
        return np.asarray(points / RESOLUTION - self._corner)

    def _cover(self, points: Array) -> None:
        cells = np.floor(self._coordinates(points)).astype(int)
        lacking = np.array([-cells.min(axis=0), cells.max(axis=0) + 1 - self._odds.shape[::-1]])
        if lacking.max() <= 0:
            return
        added = np.where(lacking > 0, lacking + GROWTH, 0)
        widths = [tuple(added[:, 1]), tuple(added[:, 0])]
        self._odds, self._returns = np.pad(self._odds, widths), np.pad(self._returns, widths)
        self._offsets = np.pad(self._offsets, [*widths, (0, 0)])
        self._corner = self._corner - added[0]


@compiled
def count_passes(evidence: Array, start: Array, ends: Array, lowest: int) -> None:
    """Take one off each cell for every beam through it. Points are fractional (column, row)."""
    for beam in range(len(ends)):
        dx, dy = ends[beam, 0] - start[0], ends[beam, 1] - start[1]
        span = max(abs(dx), abs(dy))
        for step in range(math.ceil(span)):
            x, y = start[0] + dx * step / span, start[1] + dy * step / span
            inside = 0 <= x < evidence.shape[1] and 0 <= y < evidence.shape[0]
            if inside and evidence[int(y), int(x)] > lowest:
                evidence[int(y), int(x)] -= 1
