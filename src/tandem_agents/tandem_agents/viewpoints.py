"""The places from which a robot looks over each room. They follow from the outlines alone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.world import Room
from tandem_geometry.solids import inside

_SPACING = 0.2  # metres between the points that stand for a room's floor
_MOST_POINTS = 4000
_AREA_PER_VIEWPOINT = 12.0  # square metres; more leaves too much hidden behind furniture
_MOST_VIEWPOINTS = 50  # in one room
_FROM_WALLS = 0.6  # metres


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """`share` is the part of the room's area that is nearer to it than to the room's others.

    `floor` holds points (n, 2) all over the room.
    """

    room: str
    xy: Array
    share: float
    floor: Array


def viewpoints_of(rooms: Mapping[str, Room]) -> tuple[Viewpoint, ...]:
    """Each room's own viewpoints, or some spread over it where it has none."""
    viewpoints = []
    for name, room in rooms.items():
        floor, area = _floor_points(room)
        places = np.array(room.viewpoints) if room.viewpoints else _spread(room, floor, area)
        counts = np.bincount(_nearest(floor, places), minlength=len(places))
        for place, count in zip(places, counts, strict=True):
            viewpoints.append(Viewpoint(name, place, float(count / len(floor)), floor))
    return tuple(viewpoints)


def distance_to_outline(room: Room, points: Array) -> Array:
    """How far points (n, 2) are from the room's nearest wall, on either side of it."""
    starts = np.array(room.outline)
    sides = np.roll(starts, -1, axis=0) - starts
    offsets = points[:, None] - starts
    along = (offsets * sides).sum(axis=2) / np.maximum((sides**2).sum(axis=1), 1e-12)
    across = offsets - along.clip(0, 1)[..., None] * sides
    return np.asarray(np.linalg.norm(across, axis=2).min(axis=1))


def nearest_room(rooms: Mapping[str, Room], point: Array) -> str:
    """The room that holds a point or, as measured points stray, the one nearest to it."""

    def distance(name: str) -> float:
        room = rooms[name]
        within = inside(room.outline, point)
        return 0.0 if within else float(distance_to_outline(room, point[None])[0])

    return min(rooms, key=distance)


def _floor_points(room: Room) -> tuple[Array, float]:
    """Evenly spaced points in the room, and its area."""
    corners = np.array(room.outline)
    low, size = corners.min(axis=0), np.ptp(corners, axis=0)
    spacing = max(_SPACING, math.sqrt(size.prod() / _MOST_POINTS))
    counts = np.maximum(np.round(size / spacing), 1).astype(int)
    points = low + (np.indices(counts).reshape(2, -1).T + 0.5) * size / counts
    within = inside(room.outline, points)
    area = float(size.prod() * within.mean())
    return (points[within] if within.any() else corners), area


def _spread(room: Room, floor: Array, area: float) -> Array:
    """The middles of parts of about equal size, by k-means, moved clear of the walls."""
    count = min(max(math.ceil(area / _AREA_PER_VIEWPOINT), 1), _MOST_VIEWPOINTS)
    middles = floor[:1]
    while len(middles) < count:
        gaps = np.linalg.norm(floor[:, None] - middles, axis=2).min(axis=1)
        middles = np.vstack([middles, floor[gaps.argmax()]])
    for _ in range(20):
        owners = _nearest(floor, middles)
        middles = np.array([floor[owners == owner].mean(axis=0) for owner in np.unique(owners)])
    clearance = distance_to_outline(room, floor)
    roomy = floor[clearance >= min(_FROM_WALLS, 0.9 * clearance.max())]
    return np.asarray(roomy[np.unique(_nearest(middles, roomy))])


def _nearest(points: Array, places: Array) -> Array:
    return np.asarray(np.linalg.norm(points[:, None] - places, axis=2).argmin(axis=1))
