"""A room from CAD as boxes, which physics, people and planners can all work with."""

from functools import cache

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.scenario.world import CadRoom
from tandem_geometry.cad.part_file import UNITS, read_step
from tandem_geometry.mesh_file import STEP_ENDINGS, read_unscaled

# Heights in metres: of a rug, of the lowest ceiling, and of the tallest model that is in metres.
STEP_OVER, LOWEST_CEILING, TALLEST = 0.02, 1.9, 40.0
# A model that is taller than so many units is in millimetres.
MILLIMETRES_FROM = 1500.0
# A level surface with this share of the plan's area is a floor or a ceiling.
SLAB_SHARE = 0.3
THINNEST = 0.02  # metres
MOST_BOXES, MOST_SAMPLES = 5000, 20_000_000
_Y_TO_Z = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


@cache
def room_boxes(room: CadRoom, height: float) -> Array:
    """The lowest and the highest corner (n, 2, 3) of each box, before the room's `pose`.

    The floor is at z = 0 and has no boxes, and neither has the ceiling, or anything over `height`.
    """
    triangles = _triangles(room)
    floor, ceiling = _floor_and_ceiling(triangles)
    triangles = triangles - (0, 0, floor)
    top = min(height, ceiling - floor - STEP_OVER)
    heights = triangles[..., 2]
    points = _samples(triangles[(heights.max(1) > STEP_OVER) & (heights.min(1) < top)], room)
    points = points[(points[:, 2] > STEP_OVER) & (points[:, 2] <= top)]
    if not len(points):
        raise InputError(
            "has nothing that stands on its floor; are `up` and `unit` right?", room.file
        )
    return _boxes(points, room)


def room_outline(room: CadRoom, height: float) -> Array:
    """The rectangle (4, 2) in the world that holds it."""
    corners = room_boxes(room, height).reshape(-1, 3)
    (x0, y0, _), (x1, y1, _) = corners.min(axis=0), corners.max(axis=0)
    return room.pose.on_floor().apply(np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]))


def _triangles(room: CadRoom) -> Array:
    """(n, 3, 3) in metres, with z up."""
    ending = room.file.suffix.lower()
    if ending in STEP_ENDINGS:
        vertices, faces, _, _ = read_step(room.file, room.unit)
        metres: float | None = 1.0
    else:
        mesh, metres = read_unscaled(room.file)
        vertices, faces = np.asarray(mesh.vertices), np.asarray(mesh.faces)
        # glTF says metres, and is often exported with a drawing's millimetres.
        metres = UNITS[room.unit] if room.unit else None if metres == 1 else metres
    if (room.up or ("y" if ending in (".gltf", ".glb") else "z")) == "y":
        vertices = vertices @ _Y_TO_Z.T
    triangles = vertices[faces]
    return np.asarray(triangles * (metres or _unit_by_height(np.ptp(triangles[..., 2]), room)))


def _unit_by_height(tall: float, room: CadRoom) -> float:
    if TALLEST < tall < MILLIMETRES_FROM:
        raise InputError(
            f"is {tall:.0f} high, which may be in cm, in or mm; give `unit`", room.file
        )
    return 1.0 if tall <= TALLEST else UNITS["mm"]


def _floor_and_ceiling(triangles: Array) -> tuple[float, float]:
    """Their heights. Without a slab, the floor is the lowest point and the ceiling infinite."""
    heights = triangles[..., 2]
    is_level = np.ptp(heights, axis=1) < 0.005
    sides = triangles[is_level, 1:, :2] - triangles[is_level, :1, :2]
    areas = np.abs(np.linalg.det(sides)) / 2
    levels, which = np.unique(heights[is_level, 0].round(3), return_inverse=True)
    plan_area = np.prod(np.ptp(triangles.reshape(-1, 3), axis=0)[:2])
    slabs = levels[np.bincount(which, areas, len(levels)) >= SLAB_SHARE * plan_area]
    lowest = heights.min()
    # A slab has two faces, and table tops begin above this.
    floor = float(slabs[slabs < lowest + 0.6].max(initial=lowest))
    return floor, float(slabs[slabs > floor + LOWEST_CEILING].min(initial=np.inf))


def _samples(triangles: Array, room: CadRoom) -> Array:
    """Points on the triangles, so dense that each cell under one has some."""
    opposite = np.linalg.norm(np.roll(triangles, 1, 1) - np.roll(triangles, -1, 1), axis=2)
    # From the corner opposite the shortest side, a long and thin triangle is a narrow fan.
    order = (opposite.argmin(axis=1)[:, None] + np.arange(3)) % 3
    tip, left, right = np.take_along_axis(triangles, order[..., None], axis=1).swapaxes(0, 1)
    lengths = np.column_stack([opposite.max(axis=1), opposite.min(axis=1)])
    counts = np.ceil(2 * lengths / room.cell) + 1
    if counts.prod(axis=1).sum() > MOST_SAMPLES:
        cause = f"has too much surface for cells of {room.cell:g} m; check `unit`, or raise `cell`"
        raise InputError(cause, room.file)
    kinds, which = np.unique(counts.astype(int), axis=0, return_inverse=True)
    points = [np.empty((0, 3))]
    for kind, (long, short) in enumerate(kinds):
        it = which.ravel() == kind
        base = np.linspace(left[it], right[it], short)
        points.append(np.linspace(np.broadcast_to(tip[it], base.shape), base, long).reshape(-1, 3))
    return np.concatenate(points)


def _boxes(points: Array, room: CadRoom) -> Array:
    """Cells with points in them are joined into boxes, and each then shrinks to its points."""
    # Faces often lie at round numbers, and should not lie between two cells.
    cells = np.floor((points - points.min(axis=0)) / room.cell + 0.37).astype(np.int64)
    shape = tuple(cells.max(axis=0) + 1)
    occupied, cell_of_point = np.unique(np.ravel_multi_index(cells.T, shape), return_inverse=True)
    lows = np.column_stack(np.unravel_index(occupied, shape))
    highs, box_of_cell = lows + 1, np.arange(len(lows))
    for axis in (2, 0, 1):
        lows, highs, joined = _joined_along(axis, lows, highs)
        box_of_cell = joined[box_of_cell]
    if len(lows) > MOST_BOXES:
        cause = f"needs {len(lows):,} boxes, and the limit is {MOST_BOXES:,}; raise `cell`"
        raise InputError(cause, room.file)
    boxes = np.stack([np.full(lows.shape, np.inf), np.full(lows.shape, -np.inf)], axis=1)
    np.minimum.at(boxes[:, 0], box_of_cell[cell_of_point], points)
    np.maximum.at(boxes[:, 1], box_of_cell[cell_of_point], points)
    return _closed_up(boxes, room.cell)


def _joined_along(axis: int, lows: Array, highs: Array) -> tuple[Array, Array, Array]:
    """Joins boxes of one cross-section that follow each other. Also says where each one went."""
    others = [it for it in range(3) if it != axis]
    section = np.column_stack([lows[:, others], highs[:, others]])
    order = np.lexsort([lows[:, axis], *section.T])
    lows, highs, section = lows[order], highs[order], section[order]
    goes_on = (section[1:] == section[:-1]).all(axis=1) & (lows[1:, axis] == highs[:-1, axis])
    is_first = np.r_[True, ~goes_on]
    joined = np.empty(len(order), dtype=np.int64)
    joined[order] = np.cumsum(is_first) - 1
    return lows[is_first], highs[np.r_[~goes_on, True]], joined


def _closed_up(boxes: Array, cell: float) -> Array:
    """Thickens sheets, and stands on the floor what nearly does."""
    lack = np.maximum(THINNEST - (boxes[:, 1] - boxes[:, 0]), 0)
    boxes[:, 0] -= lack * (0.5, 0.5, 1)
    boxes[:, 1] += lack * (0.5, 0.5, 0)
    boxes[boxes[:, 0, 2] < STEP_OVER + cell / 2, 0, 2] = 0
    return boxes
