"""The true walkable floor of a scenario. It is for simulated people and placement, not robots."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array, Pose2, transform
from tandem_core.scenario import Scenario
from tandem_geometry.cad.room import room_outline
from tandem_geometry.grid_search import distances_from, shortest_path, straightened
from tandem_geometry.map_file import read_map
from tandem_geometry.occupancy_map import FREE, OCCUPIED, UNKNOWN, OccupancyMap
from tandem_geometry.solids import Solid, part_pose, part_solids, wall_solids

RESOLUTION = 0.05
MAX_CELLS = 16_000_000  # 200 m by 200 m at full resolution; larger floors get larger cells
STEP_OVER = 0.02  # metres: anything lower is a rug
OPEN_MARGIN = 4.0  # metres of floor around a world that has neither rooms nor a map
ARM_STAND = (0.5, 0.5, 0.5)  # metres around an arm's base that nobody walks through
COMFORT = 0.3  # metres beyond its radius that a walker likes to keep from things


class FloorPlan:
    """Where a round body can stand and walk. Points are (x, y) in the world, in metres.

    `grid` has the cells, and `clearances` each cell's distance to the nearest one that is not free.
    """

    def __init__(self, grid: OccupancyMap) -> None:
        self.grid = grid
        rimmed = np.pad(grid.free.astype(np.uint8), 1)
        to_centre = cv2.distanceTransform(rimmed, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1]
        # OpenCV's last digit varies with the array's address, and would decide between equal
        # routes. The squares are whole numbers.
        to_centre = np.sqrt(np.rint(to_centre * to_centre))
        self.clearances: Array = np.maximum(to_centre - 0.5, 0) * grid.resolution
        self._costs: dict[float, Array] = {}
        self._main_areas: dict[float, Array] = {}

    @staticmethod
    def of(scenario: Scenario, height: float = 1.9) -> "FloorPlan":
        """The floor at the start of a run, for a body that is `height` metres tall."""
        footprints = [
            solid.footprint()
            for solid in _solids(scenario)
            if solid.solid and solid.bottom < height and solid.top > STEP_OVER
        ]
        grid = _bare_floor(scenario, footprints)
        for footprint in footprints:
            grid.cells[_covered(grid, footprint)] = OCCUPIED
        return FloorPlan(grid)

    def clearance(self, points: Array | Sequence[float]) -> Array:
        """Metres from points (..., 2) to the nearest obstacle or unknown floor; 0 inside one."""
        return self.grid.look_up(self.clearances, np.asarray(points, dtype=float), 0.0)

    def main_area(self, radius: float) -> Array:
        """The cells of the largest connected floor for this radius, indoors if there is any."""
        if radius not in self._main_areas:
            self._main_areas[radius] = self._find_main_area(radius)
        return self._main_areas[radius]

    def nearest_free(self, point: Array, radius: float, within: float = 1.0) -> Array | None:
        """`point` if the body fits there, else the nearest place `within` metres where it does."""
        if self.clearance(point) >= radius:
            return np.asarray(point, dtype=float)
        reach = math.ceil(within / self.grid.resolution)
        cell = self.grid.cells_at(point)
        low, high = np.maximum(cell - reach, 0), np.maximum(cell + reach + 1, 0)
        fits = np.argwhere(self.clearances[low[0] : high[0], low[1] : high[1]] >= radius)
        places = self.grid.centres(fits + low)
        gaps = np.linalg.norm(places - point, axis=1)
        return places[gaps.argmin()] if len(gaps) and gaps.min() <= within else None

    def distances(self, start: Array, radius: float, limit: float = math.inf) -> Array:
        """Walking distance in metres to every cell; infinite out of reach or beyond `limit`.

        Read it at points with `plan.grid.look_up(distances, points, math.inf)`.
        """
        entry = self.nearest_free(start, radius)
        cell = self.grid.cells_at(start if entry is None else entry)
        size = self.grid.resolution
        return distances_from(self.clearances >= radius, cell, limit / size) * size

    def path(
        self, start: Array, goal: Array, radius: float, avoid: Sequence[tuple[Array, float]] = ()
    ) -> Array | None:
        """The corners (n, 2) of a walk from `start` to `goal`, or None if there is no way.

        It keeps to the middle of narrow places. Either end may be too close to something: the walk
        then goes by the nearest place that is not. `avoid` lists discs as (centre, radius).
        """
        entry, leave = self.nearest_free(start, radius), self.nearest_free(goal, radius)
        if entry is None or leave is None:
            return None
        costs = self._walking_costs(radius, avoid, entry)
        found = shortest_path(costs, self.grid.cells_at(entry), self.grid.cells_at(leave))
        if found is None:
            return None
        corners = self.grid.centres(straightened(costs, found.cells))
        first = [start] if np.array_equal(entry, start) else [start, entry]
        last = [goal] if np.array_equal(leave, goal) else [leave, goal]
        return np.array([*first, *corners[1:-1], *last], dtype=float)

    def random_place(
        self, random: np.random.Generator, clearance: float, among: Array | None = None
    ) -> Array | None:
        """A place with this clearance among the cells of a mask, by default the main area.

        Places with walls around them come first: scanned maps have fans of free cells outside
        doors and windows.
        """
        area = self.main_area(min(clearance, 0.3)) if among is None else among
        cells = np.flatnonzero(area & (self.clearances >= clearance))
        if not len(cells):
            return None
        drawn = np.column_stack(np.divmod(random.choice(cells, size=24), self.grid.width))
        places, shares = self.grid.centres(drawn), []
        for place in places:
            shares.append(self._walled_share(place))
            if shares[-1] >= 0.8:
                return np.asarray(place)
        # Some maps have hardly any wall darker than their threshold; take the better places there.
        return np.asarray(places[np.argmax(np.array(shares) >= 0.6 * max(shares))])

    def _walled_share(self, place: Array) -> float:
        """The share of directions in which the view does not end in unknown floor."""
        angles = np.linspace(0, math.tau, 24, endpoint=False)
        ranges = np.arange(0, 8, self.grid.resolution / 2)
        rays = np.column_stack([np.cos(angles), np.sin(angles)])[:, None] * ranges[:, None]
        seen = self.grid.look_up(self.grid.cells, place + rays, UNKNOWN)
        # Scanned walls are blurred, so a little unknown floor may lie before them.
        lost = np.cumsum(seen == UNKNOWN, axis=1) * ranges[1] > 0.25
        walled = ((seen == OCCUPIED) & ~lost).any(axis=1)
        return float(np.mean(walled | ~lost[:, -1]))

    def _find_main_area(self, radius: float) -> Array:
        fits = (self.clearances >= radius).astype(np.uint8)
        count, labels = cv2.connectedComponents(fits, connectivity=4)
        if count == 1:
            return fits.astype(bool)
        sizes = np.bincount(labels.ravel())
        sizes[0] = 0
        # A drawn plan is white outside the building too. That floor runs along the image's edge.
        rim = math.ceil(radius / self.grid.resolution) + 1
        edges = (labels[:rim], labels[-rim:], labels[:, :rim], labels[:, -rim:])
        enclosed = sizes.copy()
        enclosed[np.concatenate([edge.ravel() for edge in edges])] = 0
        is_building = enclosed.max() >= 0.05 * sizes.max()
        return np.asarray(labels == (enclosed if is_building else sizes).argmax())

    def _walking_costs(
        self, radius: float, avoid: Sequence[tuple[Array, float]], start: Array
    ) -> Array:
        if radius not in self._costs:
            squeeze = np.clip(1 - (self.clearances - radius) / COMFORT, 0, 1)
            costs = np.where(self.clearances >= radius, 1 + 3 * squeeze**2, math.inf)
            self._costs[radius] = costs.astype(np.float32)
        costs = self._costs[radius].copy() if avoid else self._costs[radius]
        for centre, size in avoid:
            # Someone who is already too close must still be able to leave.
            reach = min(size + radius, math.dist(centre, start) - 2 * self.grid.resolution)
            row, column = self.grid.cells_at(centre).tolist()
            if reach > 0:
                cv2.circle(costs, (column, row), int(reach / self.grid.resolution), (math.inf,), -1)
        return costs


def map_walls(grid: OccupancyMap, height: float = 2.4, color: str = "#e8e8e4") -> list[Solid]:
    """Boxes that together cover exactly the occupied cells."""
    walls = []
    for row, column, rows, columns in _rectangles(grid.occupied):
        size = (columns * grid.resolution, rows * grid.resolution, height)
        middle = Pose2((column + columns / 2) * grid.resolution, (row + rows / 2) * grid.resolution)
        pose = (grid.origin @ middle).matrix()
        pose[2, 3] = height / 2
        walls.append(Solid("box", size, pose, color, True))
    return walls


def _rectangles(mask: Array) -> Iterator[tuple[int, int, int, int]]:
    """A greedy cover as (row, column, rows, columns). Overlaps are allowed, as they save boxes."""
    left = mask.copy()
    for row, column in np.argwhere(mask).tolist():
        if not left[row, column]:
            continue
        wide = _grown(mask, row, column)
        tall = _grown(mask.T, column, row)[::-1]
        rows, columns = wide if left[wide].sum() >= left[tall].sum() else tall
        left[rows, columns] = False
        yield rows.start, columns.start, rows.stop - rows.start, columns.stop - columns.start


def _grown(mask: Array, row: int, column: int) -> tuple[slice, slice]:
    """The rectangle from a cell that is first as wide, then as tall as the mask allows."""
    end = column + 1
    while end < mask.shape[1] and mask[row, end]:
        end += 1
    low, high = row, row + 1
    while high < mask.shape[0] and mask[high, column:end].all():
        high += 1
    return slice(low, high), slice(column, end)


def _solids(scenario: Scenario) -> Iterator[Solid]:
    world = scenario.world
    yield from wall_solids(world)
    for name, part in world.objects.items():
        if (pose := part_pose(world, name)) is not None and part.travel is None:
            yield from part_solids(part, pose)
    for arm in scenario.arms.values():
        if arm.attach_to is None:
            yield Solid("cylinder", ARM_STAND, transform((arm.pose.x, arm.pose.y, arm.pose.z)))


def _bare_floor(scenario: Scenario, footprints: list[Array]) -> OccupancyMap:
    """The map if there is one, else the rooms or the CAD room, else open floor all around."""
    world = scenario.world
    if world.map is not None:
        grid = read_map(world.map).cropped(margin=1.0)
        if not grid.free.any():
            raise InputError("the map has no free cell; check negate and free_thresh", world.map)
        area = grid.cells.size * grid.resolution**2
        return grid.resampled(max(RESOLUTION, math.sqrt(area / MAX_CELLS)))
    outlines = [np.array(room.outline) for room in world.rooms.values()]
    if world.cad is not None and not outlines:
        outlines = [room_outline(world.cad, world.wall_height)]
    poses = [body.pose for body in scenario.robots.values()]
    poses += [body.pose for body in scenario.people.values()]
    points = [(pose.x, pose.y) for pose in poses if pose is not None]
    points += [
        goal for robot in scenario.robots.values() if robot.tour for goal in robot.tour.goals
    ]
    corners = np.vstack([*outlines, *footprints, *points] or [(0.0, 0.0)])
    margin = 0.5 if outlines else OPEN_MARGIN
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    resolution = max(RESOLUTION, math.sqrt(np.prod(high - low) / MAX_CELLS))
    shape = np.ceil((high - low)[::-1] / resolution).astype(int)
    grid = OccupancyMap(np.full(shape, FREE, np.int8), resolution, Pose2(*low.tolist()))
    if outlines:
        indoors = np.zeros(shape, np.uint8)
        for outline in outlines:
            indoors[_covered(grid, outline)] = 1
        # Rooms drawn along their walls' faces leave a gap in every doorway.
        joined = cv2.morphologyEx(indoors, cv2.MORPH_CLOSE, np.ones((11, 11), np.uint8))
        grid.cells[joined == 0] = UNKNOWN
    return grid


def _covered(grid: OccupancyMap, outline: Array) -> tuple[Array, Array]:
    """The rows and columns of the cells under a polygon, its edge included."""
    corners = grid.coordinates(outline)
    # An edge that runs exactly between two cells belongs to the inner one.
    corners = np.floor(corners + 1e-4 * np.sign(corners.mean(axis=0) - corners)).astype(np.int32)
    low = np.maximum(corners.min(axis=0), 0)
    high = np.minimum(corners.max(axis=0) + 1, (grid.width, grid.height))
    patch = np.zeros(np.maximum(high - low, 0)[::-1], np.uint8)
    if patch.size:
        cv2.fillPoly(patch, [(corners - low).astype(np.int32)], (1,))
    rows, columns = np.nonzero(patch)
    return rows + low[1], columns + low[0]
