"""How far places are on the robot's own map, on which unknown floor counts as free."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.ndimage import distance_transform_edt

from tandem_agents.viewpoints import distance_to_outline
from tandem_core.frames import Array, Pose2
from tandem_core.scenario.world import Room
from tandem_geometry.grid_search import distances_from
from tandem_geometry.occupancy_map import OccupancyMap

_CELL = 0.1  # metres
_MOST_CELLS = 100_000
_RIM = 0.3  # metres around the rooms
# Dear, not impossible: a young map has stray marks, and every viewpoint needs a finite cost.
_BLOCKED_COST = 40.0
_WALL_REACH = 0.15  # metres from an outline within which an obstacle is taken for a wall
_ELBOW_ROOM = 0.12  # metres around a robot at its goal


class TravelMap:
    """A coarse copy of the robot's map that covers the rooms and the robot."""

    def __init__(
        self, known: OccupancyMap | None, rooms: Mapping[str, Room], here: Array, radius: float
    ) -> None:
        extent = [point for room in rooms.values() for point in (*room.outline, *room.viewpoints)]
        corners = np.vstack([extent, here])
        low, size = corners.min(axis=0) - _RIM, np.ptp(corners, axis=0) + 2 * _RIM
        cell = max(_CELL, math.sqrt(size.prod() / _MOST_CELLS))
        shape = np.ceil(size[::-1] / cell).astype(int)
        self._grid = OccupancyMap(np.zeros(shape, np.int8), cell, Pose2(*low))
        self._rooms = rooms
        self._obstacles = known.centres(np.argwhere(known.occupied)) if known else np.zeros((0, 2))
        self._clearance = self._distance_to(self._obstacles)
        self._standing_room = radius + _ELBOW_ROOM
        # Half a cell less, since coarse cells make doorways look narrower than they are.
        blocked = self._clearance <= max(radius - cell / 2, 0)
        self._costs = np.where(blocked, _BLOCKED_COST, 1.0).astype(np.float32)

    def distances(self, start: Array, goals: Array, shun: Array | None = None) -> Array:
        """Metres from `start` to goals (n, 2). `shun` is a disc (x, y, radius) not to enter."""
        costs = self._costs
        if shun is not None:
            within = self._distance_to(shun[None, :2]) < shun[2]
            costs = np.where(within, _BLOCKED_COST, costs)
        cells = distances_from(costs, self._grid.cells_at(start))
        return self._grid.look_up(cells, goals, math.inf) * self._grid.resolution

    def can_stand(self, points: Array) -> Array:
        return np.asarray(self._grid.look_up(self._clearance, points, 0.0) >= self._standing_room)

    def wall_gaps(self, eyes: Array, target: Array) -> Array:
        """How closely the line of sight from each of `eyes` (n, 2) to `target` passes a wall.

        The last stretch is left out, because a person may well be next to a wall.
        """
        on_wall = np.zeros(len(self._obstacles), dtype=bool)
        for room in self._rooms.values():
            on_wall |= distance_to_outline(room, self._obstacles) < _WALL_REACH
        sight_lines = eyes + np.linspace(0, 0.7, 20)[:, None, None] * (target - eyes)
        gaps = self._grid.look_up(self._distance_to(self._obstacles[on_wall]), sight_lines, 0.0)
        return np.asarray(gaps.min(axis=0))

    def _distance_to(self, points: Array) -> Array:
        cells = self._grid.cells_at(points)
        empty = np.ones(self._grid.cells.shape, dtype=bool)
        empty[tuple(cells[self._grid.contains(cells)].T)] = False
        if empty.all():
            return np.full(empty.shape, math.inf)
        return np.asarray(distance_transform_edt(empty) * self._grid.resolution)
