"""The map with what the lidar has lately seen on top. The map itself stays as it is."""

import cv2
import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_geometry.occupancy_map import UNKNOWN, OccupancyMap
from tandem_navigation.leg_tracker import RANGE
from tandem_navigation.occupancy_grid import RESOLUTION, count_passes
from tandem_navigation.scan import Scan
from tandem_navigation.slam import working_copy

MARKED = 4  # beams that must pass a cell to take back a return in it
SEEN_THROUGH = -12  # evidence at which an obstacle of the map counts as gone
MAP_TOLERANCE = 3  # cells from a mapped obstacle within which a return is that obstacle


class LiveMap:
    """`grid` is the map, and `evidence` is positive where a return was seen since.

    `once_free` marks the cells that the lidar has seen empty: what is there now can move.
    """

    def __init__(self, grid: OccupancyMap, saved: bool) -> None:
        self.saved = saved
        self.grid = working_copy(grid) if saved else grid.resampled(RESOLUTION)
        self.evidence = np.zeros_like(self.grid.cells)
        self.once_free = np.zeros(self.grid.cells.shape, dtype=bool)
        kernel = np.ones((2 * MAP_TOLERANCE + 1,) * 2, np.uint8)
        self._mapped = cv2.dilate(self.grid.occupied.astype(np.uint8), kernel) if saved else None

    def inherit(self, older: "LiveMap") -> None:
        """Keep what was seen on an earlier version of the map, which may have grown since."""
        shift = self.grid.origin.inverse() @ older.grid.origin
        if abs(shift.yaw) < 1e-6:
            corner = -np.rint(np.array([shift.y, shift.x]) / RESOLUTION).astype(int)
            self.evidence = window(older.evidence, corner, self.evidence.shape, 0)
            self.once_free = window(older.once_free, corner, self.evidence.shape, False)

    def add_scan(self, scan: Scan, pose: Pose2, things: Array, people: Array) -> None:
        """Clear along the beams, and mark the returns (n, 2) from things but not from people."""
        lidar = self.grid.coordinates(pose.apply(scan.mount.xy))
        clear = self.grid.coordinates(pose.apply(scan.clear_ends(RANGE)))
        count_passes(self.evidence, lidar, clear, SEEN_THROUGH)
        cells = self.grid.cells_at(things)
        rows, columns = cells[self.grid.contains(cells)].T
        self.once_free[rows, columns] |= self.evidence[rows, columns] == SEEN_THROUGH
        self.evidence[rows, columns] = MARKED
        if len(people) and not self.saved:
            # Somebody who stands still gets into the map, and must not bar that place for good.
            cells = self.grid.cells_at(people)
            self.once_free[tuple(cells[self.grid.contains(cells)].T)] = True

    def forget_returns(self) -> None:
        np.minimum(self.evidence, 0, out=self.evidence)

    def unmapped(self, points: Array) -> Array:
        """Which points a saved map does not account for."""
        if self._mapped is None:
            return np.zeros(len(points), dtype=bool)
        return np.asarray(self.grid.look_up(self._mapped, points, 1) == 0)

    def part(self, corner: Array, shape: tuple[int, int]) -> tuple[OccupancyMap, Array, Array]:
        """A window from the cell `corner`: its map, its obstacles, and those that cannot move."""
        origin = self.grid.origin @ Pose2(corner[1] * RESOLUTION, corner[0] * RESOLUTION)
        grid = OccupancyMap(window(self.grid.cells, corner, shape, UNKNOWN), RESOLUTION, origin)
        evidence = window(self.evidence, corner, shape, 0)
        mapped = grid.occupied & (evidence > SEEN_THROUGH)
        fixed = mapped & ~window(self.once_free, corner, shape, False)
        return grid, mapped | (evidence > 0), fixed


def window(layer: Array, corner: Array, shape: tuple[int, ...], outside: int) -> Array:
    """A copy of part of `layer`, filled up where it reaches beyond."""
    part = np.full(shape, outside, layer.dtype)
    low, high = np.maximum(corner, 0), np.minimum(corner + shape, layer.shape)
    if (high > low).all():
        start, end = low - corner, high - corner
        part[start[0] : end[0], start[1] : end[1]] = layer[low[0] : high[0], low[1] : high[1]]
    return part
