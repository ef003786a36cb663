"""A grid of free, occupied and unknown floor, laid out as in nav_msgs/OccupancyGrid."""

from dataclasses import dataclass, field, replace

import numpy as np

from tandem_core.frames import Array, Pose2

FREE = 0
OCCUPIED = 100
UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class OccupancyMap:
    """`cells[row, column]` is an occupancy in percent (int8), or UNKNOWN.

    Columns run along the x axis of `origin` and rows along its y axis. `origin` is the outer
    corner of cell (0, 0), and `resolution` a cell's side in metres. A value between `free_up_to`
    and `occupied_from` counts as unknown.
    """

    cells: Array
    resolution: float
    origin: Pose2 = field(default_factory=Pose2)
    free_up_to: int = FREE
    occupied_from: int = OCCUPIED

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def free(self) -> Array:
        return (self.cells >= FREE) & (self.cells <= self.free_up_to)

    @property
    def occupied(self) -> Array:
        return self.cells >= self.occupied_from

    @property
    def unknown(self) -> Array:
        return np.asarray(~(self.free | self.occupied))

    def coordinates(self, points: Array) -> Array:
        """World points (..., 2) as fractional (column, row); cell centres lie at halves."""
        return self.origin.inverse().apply(points) / self.resolution

    def cells_at(self, points: Array) -> Array:
        """The (row, column) of world points (..., 2). They may lie outside the grid."""
        return np.floor(self.coordinates(points)[..., ::-1]).astype(np.int64)

    def centres(self, cells: Array) -> Array:
        """The world points at the middle of cells given as (..., 2) of (row, column)."""
        return self.origin.apply((np.asarray(cells)[..., ::-1] + 0.5) * self.resolution)

    def contains(self, cells: Array) -> Array:
        """Whether each (row, column) lies in the grid."""
        return np.asarray(((cells >= 0) & (cells < self.cells.shape)).all(axis=-1))

    def look_up(self, layer: Array, points: Array, outside: float) -> Array:
        """The values at world points of `layer`, an array that is shaped like the grid."""
        cells = self.cells_at(points)
        inside = self.contains(cells)
        cells = cells * inside[..., None]
        return np.where(inside, layer[cells[..., 0], cells[..., 1]], outside)

    def cropped(self, margin: float) -> "OccupancyMap":
        """Without the unknown rim, but for `margin` metres of it."""
        known = ~self.unknown
        rows, columns = np.flatnonzero(known.any(axis=1)), np.flatnonzero(known.any(axis=0))
        if not len(rows):
            return self
        rim = round(margin / self.resolution)
        row, column = max(int(rows[0]) - rim, 0), max(int(columns[0]) - rim, 0)
        return replace(
            self,
            cells=self.cells[row : rows[-1] + rim + 1, column : columns[-1] + rim + 1],
            origin=self.origin @ Pose2(column * self.resolution, row * self.resolution),
        )

    def resampled(self, resolution: float) -> "OccupancyMap":
        """A trinary copy with other cells. Each is as bad as the worst cell that it overlaps."""
        badness = self.unknown.astype(np.int8) + 2 * self.occupied.astype(np.int8)
        step = resolution / self.resolution
        # Resolutions pass through float32 in ROS messages, so edges that should meet nearly do.
        slack = 1e-3
        for axis, count in enumerate(self.cells.shape):
            starts = np.arange(max(1, int(np.ceil(count / step - slack)))) * step
            first = np.minimum((starts + slack).astype(np.int64), count - 1)
            last = np.minimum((starts + step - slack).astype(np.int64), count - 1)
            badness = np.maximum(
                np.maximum.reduceat(badness, first, axis=axis), badness.take(last, axis=axis)
            )
        values = np.array([FREE, UNKNOWN, OCCUPIED], dtype=np.int8)
        return OccupancyMap(values[badness], resolution, self.origin)

    def summary(self) -> dict[str, int | float]:
        """What `tandem check` says about a map."""
        return {
            "width": self.width,
            "height": self.height,
            "resolution_m": self.resolution,
            "free": int(self.free.sum()),
            "occupied": int(self.occupied.sum()),
            "unknown": int(self.unknown.sum()),
        }
