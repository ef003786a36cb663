"""Finds robots, people and loose objects that would start inside something."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import ConvexHull

from tandem_core.errors import InputError
from tandem_core.frames import Array, Pose2, transform
from tandem_core.scenario.person import Person
from tandem_core.scenario.robot import Robot
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key, dotted
from tandem_core.scenario.world import World
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_geometry.solids import Solid, cad_solids, inside, part_anchor, part_solids, wall_pieces
from tandem_geometry.urdf import Urdf

TOLERANCE = 0.005  # metres of overlap that physics resolves without a jolt
PERSON_RADIUS = 0.12  # of the height: half the width at the hips, with the arms hanging
STEP_OVER = 0.02  # metres: robots and people may start on a rug


@dataclass(frozen=True)
class Occupant:
    """Something in the world at the start.

    Occupants of one `body` are rigidly joined; it is None for all that is fixed to the world.
    `rides` is the robot that carries it. A `stander` is the upright cylinder that a robot or a
    person needs; a robot's `links` are the shapes that its load must stay out of.
    """

    label: str
    key: Key
    solids: list[Solid]
    body: str | None = None
    rides: str | None = None
    role: str = "object"


def world_occupants(world: World, people: Mapping[str, Person], key: Key) -> list[Occupant]:
    """Walls, objects that no robot carries, and the people whose start is given."""
    occupants = [
        Occupant(
            f"the wall {name}",
            (*key, "walls", name),
            wall_pieces(wall, world.wall_height),
        )
        for name, wall in world.walls.items()
    ]
    if world.cad is not None:
        occupants.append(Occupant("the CAD room", (*key, "cad"), cad_solids(world)))
    for name, part in world.objects.items():
        anchor, pose = part_anchor(world, name)
        # Where something travels past an arm is drawn later, and its pose is not used.
        if anchor is None and not (part.travel and part.travel.past):
            solids = part_solids(part, pose)
            occupants.append(Occupant(name, (*key, "objects", name), solids, _body(world, name)))
    for name, person in people.items():
        if person.pose is not None:
            space = _upright(person.pose.on_floor(), PERSON_RADIUS * person.height, person.height)
            occupants.append(Occupant(name, ("people", name), [space], name, role="stander"))
    return occupants


def robot_occupants(
    name: str, robot: Robot, urdf: Urdf, start: Pose2, world: World
) -> list[Occupant]:
    """A robot at `start`, and the objects on it."""
    links = [
        replace(shape, pose=start.matrix() @ urdf.link_pose(link.name) @ shape.pose)
        for link in urdf.links.values()
        for shape in link.collisions
        if isinstance(shape, Solid)
    ]
    space = _upright(start, robot.radius, robot.height)
    occupants = [
        Occupant(name, ("robots", name), [space], name, name, "stander"),
        Occupant(name, ("robots", name), links, name, name, "links"),
    ]
    for load, part in world.objects.items():
        anchor, offset = part_anchor(world, load)
        carrier, _, link = (anchor or "").partition("/")
        if carrier == name:
            solids = part_solids(part, start.matrix() @ urdf.link_pose(link) @ offset)
            body = _body(world, load) or name
            occupants.append(Occupant(load, ("world", "objects", load), solids, body, name))
    return occupants


def _body(world: World, name: str | None) -> str | None:
    """The loose object that `name` is, or is fixed to."""
    while name is not None and name in world.objects:
        if world.objects[name].mass is not None:
            return name
        name = world.objects[name].attach_to
    return None


def _upright(pose: Pose2, radius: float, height: float) -> Solid:
    centre = transform((pose.x, pose.y, STEP_OVER + height / 2))
    return Solid("cylinder", (2 * radius, 2 * radius, height), centre)


def check_overlaps(occupants: list[Occupant], grid: OccupancyMap | None, source: Source) -> None:
    """Raises an InputError for the first overlap. Fixed things may overlap each other."""
    pieces = [(each, solid) for each in occupants for solid in each.solids if solid.solid]
    hulls = [solid.hull_points() for _, solid in pieces]
    lows = np.array([hull.min(axis=0) for hull in hulls]).reshape(-1, 3)
    highs = np.array([hull.max(axis=0) for hull in hulls]).reshape(-1, 3)
    # Robots and people go first: a misplaced robot is the cause, not the cup that it carries.
    for index in sorted(range(len(pieces)), key=lambda index: pieces[index][0].role != "stander"):
        mover, solid = pieces[index]
        if mover.body is None or mover.role == "links":
            continue
        key = (*mover.key, "pose")
        if lows[index, 2] < -TOLERANCE:
            cause = f"puts it {-lows[index, 2]:.3f} m into the floor; raise z by that much"
            raise source.error(key, cause)
        if grid is not None and (place := _against_map(mover, solid, grid)):
            raise source.error(key, f"puts it {place}")
        shared = np.minimum(highs, highs[index]) - np.maximum(lows, lows[index])
        for near in np.flatnonzero((shared > TOLERANCE).all(axis=1)):
            other = pieces[near][0]
            if _may_touch(mover, other):
                continue
            if (depth := penetration(hulls[index], hulls[near])) > TOLERANCE:
                raise _overlap_error(mover, other, depth, source)


def _overlap_error(first: Occupant, second: Occupant, depth: float, source: Source) -> InputError:
    """Points at the one placed last: by an override, or else in the scenario's own file."""

    def lateness(occupant: Occupant) -> tuple[bool, bool]:
        file = source.nearest((*occupant.key, "pose"))[0].file
        return isinstance(file, str), file == source.tree.file

    blamed, other = sorted((first, second), key=lateness, reverse=True)
    node = source.nearest((*other.key, "pose"))[0]
    place = f"{node.file}:{node.line}" if node.line else str(node.file)
    cause = f"overlaps {other.label} by {depth:.2f} m at the start (see {place})"
    return source.nearest((*blamed.key, "pose"))[0].error(f"{dotted(blamed.key)} {cause}")


def _may_touch(mover: Occupant, other: Occupant) -> bool:
    if mover.body == other.body:
        return True
    if mover.rides is not None and mover.rides == other.rides:
        return "stander" in (mover.role, other.role)
    return other.role == "links"


def penetration(first: Array, second: Array) -> float:
    """The shortest move that parts the convex hulls of two point sets; negative if apart."""
    differences = (first[:, None] - second[None]).reshape(-1, 3)
    return float(-ConvexHull(differences).equations[:, 3].max())


def _against_map(mover: Occupant, solid: Solid, grid: OccupancyMap) -> str | None:
    if mover.role == "stander":
        cell = grid.cells_at(solid.pose[:2, 3])
        if not grid.contains(cell):
            return "outside the map"
        if grid.unknown[tuple(cell)]:
            return "on a part of the map that is unknown, not free"
    if min(solid.size) < TOLERANCE:
        return None
    outline = solid.footprint()
    cells = grid.cells_at(outline)
    low, high = np.maximum(cells.min(axis=0), 0), np.maximum(cells.max(axis=0) + 1, 0)
    window = grid.cells[low[0] : high[0], low[1] : high[1]]
    walls = grid.centres(np.argwhere(window >= grid.occupied_from) + low)
    # Cell centres find walls that are thinner than the solid; its corners, cells that are larger.
    corners = outline + TOLERANCE * np.sign(outline.mean(axis=0) - outline)
    under_corners = grid.look_up(grid.cells, corners, 0) >= grid.occupied_from
    return "in a wall of the map" if inside(outline, walls).any() or under_corners.any() else None
