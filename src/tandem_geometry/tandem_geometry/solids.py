"""The walls and objects of a world as boxes, cylinders and ellipsoids."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from tandem_core.frames import Array, Pose2, transform
from tandem_core.scenario.values import Point
from tandem_core.scenario.world import Opening, Part, Wall, World

DOOR_HEIGHT = 2.05
WINDOW_SILL = 0.95
TRIM_WIDTH = 0.06
TRIM_COLOR = "#fafafa"
GLASS_COLOR = "#a9cdea"

_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_TURN = np.linspace(0, math.tau, 16, endpoint=False)
_RIMS = np.array([(np.cos(a) / 2, np.sin(a) / 2, z) for a in _TURN for z in (-0.5, 0.5)])
_SHELL = np.array(
    [
        (np.cos(a) * np.cos(b) / 2, np.sin(a) * np.cos(b) / 2, np.sin(b) / 2)
        for a in _TURN
        for b in np.linspace(-math.pi / 2, math.pi / 2, 9)
    ]
)
_UNIT_OUTLINES = {"box": _CORNERS, "cylinder": _RIMS, "ellipsoid": _SHELL}


@dataclass(frozen=True)
class Solid:
    """A box, cylinder or ellipsoid of full extent `size`, centred on the 4x4 `pose`."""

    kind: str
    size: tuple[float, float, float]
    pose: Array
    color: str = "#e8e8e4"
    solid: bool = True

    def hull_points(self) -> Array:
        """Points of shape (n, 3) whose convex hull is the solid."""
        points: Array = (_UNIT_OUTLINES[self.kind] * self.size) @ self.pose[:3, :3].T
        return np.asarray(points + self.pose[:3, 3])

    def footprint(self) -> Array:
        """Its shadow on the floor: a convex polygon of shape (n, 2), counter-clockwise."""
        points = self.hull_points()[:, :2]
        return np.asarray(points[ConvexHull(points).vertices])

    @property
    def bottom(self) -> float:
        return float(self.hull_points()[:, 2].min())

    @property
    def top(self) -> float:
        return float(self.hull_points()[:, 2].max())


def part_pose(world: World, name: str) -> Array | None:
    """Where an object starts in the world, or None if it rides on a robot."""
    parent, offset = part_anchor(world, name)
    return None if parent else offset


def part_anchor(world: World, name: str) -> tuple[str | None, Array]:
    """The `robot/link` that an object hangs from (None for the world), and its pose there."""
    part = world.objects[name]
    if part.attach_to not in world.objects:
        return part.attach_to, part.pose.matrix()
    assert part.attach_to is not None
    anchor, parent_pose = part_anchor(world, part.attach_to)
    if (belt := world.objects[part.attach_to].belt) and part.mass is not None:
        behind = loads_of(world, part.attach_to).index(name) * belt.speed * belt.cycle_time
        parent_pose = parent_pose @ transform((-behind, 0, 0))
    return anchor, parent_pose @ part.pose.matrix()


def top_point(world: World, name: str, point: Point) -> Array:
    """In the world: the point of a fixed object's top that is at `point` in the object's frame."""
    part, pose = world.objects[name], part_anchor(world, name)[1]
    top = max(solid.top for solid in part_solids(part, np.eye(4)))
    return np.asarray((pose @ (*point, top, 1))[:3])


def loads_of(world: World, parent: str) -> list[str]:
    """The loose objects that start on another."""
    return [name for name, it in world.objects.items() if it.attach_to == parent and it.mass]


def moving_carrier(world: World, name: str) -> tuple[str | None, Array]:
    """The moving object that this one is, or is fixed to, and this one's pose in it."""
    offset = np.eye(4)
    while not (part := world.objects[name]).moves:
        if part.attach_to is None or part.attach_to not in world.objects:
            return None, offset
        name, offset = part.attach_to, part.pose.matrix() @ offset
    return name, offset


def moving_solids(world: World) -> dict[str, list[Solid]]:
    """For each moving object, its pieces and those of what is fixed to it, in its own frame."""
    solids: dict[str, list[Solid]] = {name: [] for name, it in world.objects.items() if it.moves}
    for name, part in world.objects.items():
        carrier, offset = moving_carrier(world, name)
        if carrier is not None:
            solids[carrier] += part_solids(part, offset)
    return solids


def furniture_solids(world: World) -> dict[str, list[Solid]]:
    """The same for each object that is fixed to the world."""
    solids: dict[str, list[Solid]] = {}
    for name, part in world.objects.items():
        top, offset = fixed_carrier(world, name)
        if top is not None:
            solids.setdefault(top, []).extend(part_solids(part, offset))
    return solids


def fixed_carrier(world: World, name: str) -> tuple[str | None, Array]:
    """The object fixed to the world that this one is, or is fixed to, and this one's pose in it."""
    offset = np.eye(4)
    while name in world.objects and not (part := world.objects[name]).moves:
        if part.attach_to is None:
            return name, offset
        name, offset = part.attach_to, part.pose.matrix() @ offset
    return None, offset


def part_solids(part: Part, pose: Array) -> list[Solid]:
    """The pieces of an object that stands at the 4x4 `pose`."""
    return [
        Solid(
            shape.kind,
            shape.size,
            pose @ shape.pose.matrix(),
            shape.color or part.color,
            shape.solid,
        )
        for shape in part.shapes
    ]


def wall_solids(world: World) -> list[Solid]:
    """The declared walls with their trim, and the CAD room. Those of `world.map` are apart."""
    declared = [
        piece for it in world.walls.values() for piece in wall_pieces(it, world.wall_height)
    ]
    return declared + cad_solids(world)


def cad_solids(world: World) -> list[Solid]:
    if world.cad is None:
        return []
    # That module reads meshes, and needs this one to do so.
    from tandem_geometry.cad.room import room_boxes

    boxes, placed = room_boxes(world.cad, world.wall_height), world.cad.pose.matrix()
    return [
        Solid("box", tuple((high - low).tolist()), placed @ transform((low + high) / 2))
        for low, high in boxes
    ]


def doorways(world: World) -> list[Pose2]:
    """The middle of each doorway, with x along its wall."""
    return [
        _wall_frame(wall) @ Pose2(opening.at)
        for wall in world.walls.values()
        for opening in wall.openings
        if opening.kind == "door"
    ]


def inside(outline: tuple[Point, ...] | Array, points: Array) -> Array:
    """Which points of shape (..., 2) lie in a polygon, by the even-odd rule."""
    corners = np.asarray(outline, dtype=float)
    x, y = np.asarray(points)[..., 0], np.asarray(points)[..., 1]
    within = np.zeros(x.shape, dtype=bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        if y0 != y1:
            within ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return within


def room_at(world: World, x: float, y: float) -> str:
    """The room that holds a point; empty if none does."""
    point = np.array([x, y])
    return next((name for name, room in world.rooms.items() if inside(room.outline, point)), "")


def _wall_frame(wall: Wall) -> Pose2:
    (x0, y0), (x1, y1) = wall.start, wall.end
    return Pose2(x0, y0, math.atan2(y1 - y0, x1 - x0))


@dataclass(frozen=True)
class _Panel:
    """A rectangle of a wall's face. Trim and panes stand `proud` of it and are decoration."""

    left: float
    right: float
    bottom: float
    top: float
    color: str
    proud: float = 0.0


def wall_pieces(wall: Wall, height: float) -> list[Solid]:
    # Each end runs on by nearly half the thickness: corners close, and no two faces coincide.
    overrun = wall.thickness * 0.49
    panels = []
    left = -overrun
    for opening in sorted(wall.openings, key=lambda opening: opening.at):
        panels += _opening(opening, wall.color, height)
        if opening.kind == "door":
            panels.append(_Panel(left, opening.at - opening.width / 2, 0, height, wall.color))
            left = opening.at + opening.width / 2
    panels.append(_Panel(left, math.dist(wall.start, wall.end) + overrun, 0, height, wall.color))
    frame = _wall_frame(wall).matrix()
    return [
        Solid(
            "box",
            (panel.right - panel.left, wall.thickness + 2 * panel.proud, panel.top - panel.bottom),
            frame @ transform(((panel.left + panel.right) / 2, 0, (panel.bottom + panel.top) / 2)),
            panel.color,
            solid=not panel.proud,
        )
        for panel in panels
        if panel.right > panel.left and panel.top > panel.bottom
    ]


def _opening(opening: Opening, color: str, height: float) -> list[_Panel]:
    left, right = opening.at - opening.width / 2, opening.at + opening.width / 2
    top = min(DOOR_HEIGHT, height)
    if opening.kind == "door":
        bottom, filling = 0.0, [_Panel(left, right, top, height, color)]
    else:
        bottom = WINDOW_SILL
        filling = [
            _Panel(left, right, bottom, top, GLASS_COLOR, 0.004),
            _Panel(opening.at - 0.02, opening.at + 0.02, bottom, top, TRIM_COLOR, 0.01),
            _Panel(left, right, bottom, min(bottom + TRIM_WIDTH, top), TRIM_COLOR, 0.012),
        ]
    lip = 0.002
    return [
        *filling,
        _Panel(left - TRIM_WIDTH, left + lip, bottom, top, TRIM_COLOR, 0.01),
        _Panel(right - lip, right + TRIM_WIDTH, bottom, top, TRIM_COLOR, 0.01),
        _Panel(
            left - TRIM_WIDTH,
            right + TRIM_WIDTH,
            top - lip,
            min(top + TRIM_WIDTH, height - lip),
            TRIM_COLOR,
            0.012,
        ),
    ]
