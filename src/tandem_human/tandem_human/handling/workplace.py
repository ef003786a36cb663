"""What surrounds a person who stands in one place."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tandem_core.frames import Array, Pose2, moved_by
from tandem_human.body import skeleton
from tandem_human.handling.things import Hold, Thing
from tandem_human.ik import shapes, solver
from tandem_human.ik.problem import BODY_MASSES, NO_AIMS, RELUCTANCE, Setting, standing_in

# Metres of overlap that are put down to the arithmetic.
TOLERANCE = 0.002
_FLOOR = np.array([[0, 9, 9, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -1.0]])
# The line through the middle of all that a body can reach, and how far from it that is.
_AXIS, _RANGE = np.array([(0.2, 0.0, z) for z in (0.3, 0.9, 1.5)]), 1.05
# Metres across below which an obstacle is slim, and between the points on its edges.
_SLIM, _ALONG_EDGES = 0.06, 0.02
_BETWEEN = (0.25, 0.5, 0.75)
_FEET_PROBES = np.isin(shapes.BODY_PROBES[:, 0], skeleton.FEET)


@dataclass(frozen=True)
class Obstacles:
    """Solids as rows of `shapes`, and the name of what each belongs to."""

    rows: Array
    names: Array


@dataclass(frozen=True)
class Obstruction:
    """What a body or a thing would have to go into, and how deep."""

    name: str
    depth: float


@dataclass(frozen=True, eq=False)
class Workplace:
    """Someone who weighs `mass` stands at `where` in the posture `rest`, with `holds` in hand."""

    where: Pose2
    rest: Array
    world: Obstacles
    holds: tuple[Hold, ...]
    mass: float

    @cached_property
    def to_local(self) -> Array:
        return self.where.inverse().matrix()

    @cached_property
    def near(self) -> Obstacles:
        """Those within reach, seen from here. The floor is the first."""
        rows = shapes.moved_rows(self.world.rows, self.to_local)
        near = shapes.distances_to(rows, _AXIS) < _RANGE
        return Obstacles(
            np.vstack([_FLOOR, rows[near]]), np.r_[["the floor"], self.world.names[near]]
        )

    @cached_property
    def _standing(self) -> Setting:
        return standing_in(self.rest)

    def without(self, thing: Thing | None) -> Obstacles:
        kept = self.near.names != (thing.name if thing else "")
        return Obstacles(self.near.rows[kept], self.near.names[kept])

    def with_put_down(self, hold: Hold, pose: Array) -> "Workplace":
        """Once a held thing has become an obstacle, at a pose that is seen from here."""
        others, rows = self.world.names != hold.thing.name, hold.thing.rows
        world = Obstacles(
            np.vstack(
                [self.world.rows[others], shapes.moved_rows(rows, self.where.matrix() @ pose)]
            ),
            np.r_[self.world.names[others], [hold.thing.name] * len(rows)],
        )
        return replace(
            self, world=world, holds=tuple(each for each in self.holds if each is not hold)
        )

    def setting(self, thing: Thing | None = None, pose: Array | None = None) -> Setting:
        """With a thing in hand, if one is given: as the last solids, at `pose`, and as weight."""
        solids, masses = self.without(thing).rows, self._standing.masses
        # Planted feet are where they are.
        probes = shapes.BODY_PROBES[~_FEET_PROBES]
        if thing is not None and pose is not None:
            solids = np.vstack([solids, shapes.moved_rows(thing.rows, pose)])
        for hold in self.holds:
            middle = hold.offset @ np.r_[hold.thing.middle, 1]
            masses = np.vstack([masses, (hold.segment, *middle[:3], hold.thing.mass / self.mass)])
            if hold.thing is not thing:
                ball = (hold.segment, *middle[:3], np.median(hold.thing.size) / 2, 0.01, 0)
                probes = np.vstack([probes, ball])
        masses = masses / (1, 1, 1, 1, masses[:, 4].sum())
        return self._standing._replace(solids=solids.copy(), probes=probes, masses=masses)

    def body_obstruction(
        self, postures: Array, thing: Thing | None = None, thing_poses: Array | None = None
    ) -> Obstruction | None:
        """The worst that these postures go into, the thing at its poses included."""
        if thing is None or thing_poses is None:
            setting, moving = self.setting(thing), np.empty((len(postures), 0, 16))
        else:
            setting = self.setting(thing, thing_poses[0])
            moving = shapes.moved_rows(thing.rows, thing_poses)
        depth, solid = solver.deepest_intrusion(postures, moving, setting)
        if depth <= TOLERANCE:
            return None
        names = self.without(thing).names
        if thing is not None and solid >= len(names):
            return Obstruction(thing.name, depth)
        return Obstruction("the person's own body" if solid < 0 else str(names[solid]), depth)

    def thing_obstruction(self, thing: Thing, poses: Array) -> Obstruction | None:
        """The worst that a thing goes into at these poses."""
        points = thing.skin @ poses[:, :3, :3].transpose(0, 2, 1) + poses[:, None, :3, 3]
        return self.point_obstruction(points.reshape(-1, 3), thing) or self._speared(thing, poses)

    def _speared(self, thing: Thing, poses: Array) -> Obstruction | None:
        """By something so slim that it fits between the points of the thing's skin."""
        reach = np.linalg.norm(thing.corners, axis=1).max()
        if len(poses) > 1 and self._slim_edges:
            # From one frame to the next, a thing can pass right through it.
            poses = np.vstack(
                [poses, *(poses[:-1] + it * np.diff(poses, axis=0) for it in _BETWEEN)]
            )
        low, high = poses[:, :3, 3].min(0) - reach, poses[:, :3, 3].max(0) + reach
        for name, edges in self._slim_edges:
            edges = edges[((edges > low) & (edges < high)).all(axis=1)]
            if name != thing.name and len(edges):
                points = (edges - poses[:, None, :3, 3]) @ poses[:, :3, :3]
                depth = -shapes.distances_to(thing.rows, points.reshape(-1, 3)).min()
                if depth > TOLERANCE:
                    return Obstruction(name, depth)
        return None

    @cached_property
    def _slim_edges(self) -> list[tuple[str, Array]]:
        """Points along the long edges of each slim box, and along the axis of each slim rod."""
        found = []
        for row, name in zip(self.near.rows, self.near.names, strict=True):
            kind, half, pose = shapes.KINDS[int(row[0])], row[1:4], row[4:].reshape(3, 4)
            if kind in ("box", "cylinder") and 2 * np.median(half) < _SLIM:
                count = min(int(2 * half.max() / _ALONG_EDGES) + 2, 200)
                spans = [(-it, it) if kind == "box" else (0.0,) for it in half]
                spans[half.argmax()] = tuple(np.linspace(-half.max(), half.max(), count))
                points = np.reshape(np.meshgrid(*spans), (3, -1)).T
                found.append((str(name), points @ pose[:, :3].T + pose[:, 3]))
        return found

    def point_obstruction(self, points: Array, but: Thing | None = None) -> Obstruction | None:
        obstacles = self.without(but)
        depths = -shapes.distances_to(obstacles.rows, points)
        worst = int(depths.argmax())
        return (
            Obstruction(str(obstacles.names[worst]), depths[worst])
            if depths[worst] > TOLERANCE
            else None
        )

    def crowding(self, air: float) -> Obstruction | None:
        """What, but the floor, is closer than `air` to the resting body or what it carries."""
        held = [hold.thing.name for hold in self.holds]
        others = np.flatnonzero(~np.isin(self.near.names, held))[1:]
        solids, probes = self.near.rows[others], shapes.BODY_PROBES + air * np.eye(7)[4]
        probes[:, 6] = 0
        setting = Setting(NO_AIMS, solids, probes, BODY_MASSES, RELUCTANCE)
        depth, solid = solver.deepest_intrusion(self.rest[None], np.empty((1, 0, 16)), setting)
        for hold in self.holds if len(others) else ():
            points = moved_by(hold.carried, hold.thing.skin)
            depths = air - shapes.distances_to(solids, points)
            depth, solid = max((depth, solid), (float(depths.max()), int(depths.argmax())))
        return Obstruction(str(self.near.names[others[solid]]), depth) if depth > 0 else None
