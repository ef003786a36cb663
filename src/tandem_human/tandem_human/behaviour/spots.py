"""Places to be: free floor to stand on, seats and beds."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_core.scenario.person import RestingPosture
from tandem_geometry.solids import inside, part_solids
from tandem_human.behaviour.obstacles import Disc, gaps
from tandem_human.behaviour.scene import Scene
from tandem_human.motion.falling import Fall
from tandem_human.motion.resting import Bed, Seat

# Of the reference body with hanging arms.
BODY_RADIUS = 0.25
# Metres from the robot that people without a routine keep to.
ROAMING_RANGE = 8.0
# Metres of clearance, and of distance from doors and robots' goals: liked, then put up with.
_STANDARDS = ((0.6, 1.2), (0.42, 1.1), (0.32, 0.8), (0.0, 0.0))
# Someone on the edge of a bed has this much of it under their thighs.
_BED_EDGE = 0.2


@dataclass(frozen=True)
class Spot:
    """`where` is where the person stands: for good, or before sitting, lying down or falling."""

    where: Pose2
    seat: Seat | None = None
    bed: Bed | None = None
    fall: Fall | None = None

    @property
    def posture(self) -> RestingPosture:
        return "lying" if self.bed else "sitting" if self.seat else "standing"


def standing_spot(
    scene: Scene, name: str, scale: float, floor: Array, random: np.random.Generator
) -> Spot | None:
    """One of the points `floor`, as far out of everybody's way as they allow."""
    if len(floor) > 2000:
        floor = floor[random.integers(len(floor), size=2000)]
    room = np.minimum(scene.floor.clearance(floor), gaps(floor, scene.loose))
    free = (room >= BODY_RADIUS * scale + 0.03) & (gaps(floor, scene.bodies(name)) > 0.6 * scale)
    busy_places = [Disc(x, y, 0.0) for x, y in (*scene.doors, *scene.robot_goals)]
    for robot in scene.robots.values():
        busy_places += [Disc(x, y, -0.3) for x, y in robot.way_ahead(4.0)[::3]]
    aloof = gaps(floor, busy_places)
    for clearance, distance in _STANDARDS:
        if len(fits := np.flatnonzero(free & (room >= clearance) & (aloof >= distance))):
            x, y = floor[random.choice(fits)].tolist()
            return Spot(Pose2(x, y, float(random.uniform(-math.pi, math.pi))))
    return None


def roaming_floor(scene: Scene, centre: Array, radius: float) -> Array:
    """The free cells within a short walk of `centre`."""
    plan = scene.floor_around(centre[None], ROAMING_RANGE + 1)
    reached = np.isfinite(plan.distances(centre, radius, ROAMING_RANGE))
    return plan.grid.centres(np.argwhere(reached))


def furniture_spots(
    scene: Scene, name: str, scale: float, room: str | None, only: str | None = None
) -> list[Spot]:
    """The free seats and beds of a room, or of the world, or of `only` one object."""
    world, spots = scene.scenario.world, []
    for object_name, pose in scene.objects.poses().items():
        if only not in (None, object_name):
            continue
        part = world.objects[object_name]
        solids = part_solids(part, pose) if part.places else []
        footprints = [solid.footprint() for solid in solids if solid.solid]
        for place in part.places:
            frame = pose @ place.pose.matrix()
            where, height = Pose2.from_matrix(frame), float(frame[2, 3])
            if room is not None and not inside(world.rooms[room].outline, where.xy):
                continue
            if place.kind == "seat":
                seat = Seat(where, height, _extent(footprints, where))
                ways = [Spot(seat.standing_place(scale), seat)]
            else:
                ways = _ways_into_bed(footprints, where, height, scale)
            usable = [way for way in ways if _is_free(scene, name, scale, way, where)]
            spots += usable[:1]
    return spots


def _ways_into_bed(footprints: list[Array], where: Pose2, top: float, scale: float) -> list[Spot]:
    """From either side, the nearer first."""
    sides = [where @ Pose2(yaw=turn) for turn in (math.pi / 2, -math.pi / 2)]
    spots = []
    for side in sorted(sides, key=lambda side: _extent(footprints, side)):
        edge = side @ Pose2(_extent(footprints, side) - _BED_EDGE * scale)
        seat = Seat(edge, top, _BED_EDGE * scale)
        spots.append(Spot(seat.standing_place(scale), seat, Bed(where, seat)))
    return spots


def _extent(footprints: list[Array], where: Pose2) -> float:
    """How far an object reaches straight ahead of a point on it."""
    steps = np.arange(0, 3, 0.01)
    line = where.apply(np.column_stack([steps, np.zeros_like(steps)]))
    covered = np.any([inside(footprint, line) for footprint in footprints], axis=0)
    return float(steps[np.argmin(covered)])


def _is_free(scene: Scene, name: str, scale: float, spot: Spot, on_object: Pose2) -> bool:
    places = np.array([spot.where.xy, on_object.xy])
    toes = (spot.where @ Pose2(0.1 * scale)).xy
    return bool(
        scene.floor.clearance(toes) >= 0.15 * scale
        and scene.floor.nearest_free(toes, BODY_RADIUS * scale, within=0.3) is not None
        and gaps(places, scene.bodies(name)).min() > BODY_RADIUS * scale
    )
