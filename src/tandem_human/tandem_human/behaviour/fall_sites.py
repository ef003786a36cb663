"""Where a fall has room, and whether furniture then hides the body."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_geometry.solids import Solid, inside, room_at
from tandem_human.behaviour.obstacles import Disc, gaps
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.spots import BODY_RADIUS
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.motion.falling import Fall, draw_fall, getting_up
from tandem_human.motion.model import MotionModel

# Somebody looks in from the doorway at this height, about that of a care robot's camera.
EYE_HEIGHT = 1.2
# A body is hidden when furniture covers at least this share of it.
HIDDEN_SHARE = 0.6
# Square metres of hidden floor on which one could stand, below which no body can hide.
_LEAST_COVER = 0.1
# Metres. A robot may set off while the fall goes on, and must be able to stop.
_BRAKING_ROOM = 0.3
_FALLS_TRIED, _PLACES_TRIED, _PLACES_JUDGED = 10, 6000, 60


@dataclass(frozen=True)
class FallFinder:
    """For one person. With `gets_up`, there must also be room to get up again."""

    scene: Scene
    name: str
    model: MotionModel
    scale: float
    gets_up: bool
    random: np.random.Generator

    def here(self, where: Pose2) -> Fall | None:
        """A fall from this very place and heading, if one that is drawn fits."""
        fall = draw_fall(self.model, self.scale, self.random)
        return fall.placed(where) if self.fits(fall.placed(where)) else None

    def fits(self, fall: Fall) -> bool:
        return len(self._fitting(fall, np.zeros((1, 2)), np.zeros(1))) > 0

    def on_floor(self, floor: Array, room: str | None, hidden: bool | None) -> Fall | None:
        """A fall from one of the points `floor`. `room` and `hidden`, if set, say how it ends."""
        floor = floor[self.scene.floor.clearance(floor) >= BODY_RADIUS * self.scale]
        furniture = self.scene.furniture()
        grid = self.scene.floor.grid
        cover = np.zeros(grid.cells.shape, dtype=bool)
        if hidden:
            lying_there = np.column_stack([floor, np.full(len(floor), 0.1)])[:, None]
            cover[tuple(grid.cells_at(floor).T)] = _hidden(self.scene, furniture, room, lying_there)
            if cover.sum() * grid.resolution**2 < _LEAST_COVER:
                return None
        for _ in range(_FALLS_TRIED if len(floor) else 0):
            fall = draw_fall(self.model, self.scale, self.random)
            starts = floor[self.random.integers(len(floor), size=_PLACES_TRIED)]
            yaws = self.random.uniform(-math.pi, math.pi, _PLACES_TRIED)
            balls = fall.frames[-1].balls()
            if hidden:
                pelvises = _spread(balls[:1], starts, yaws)[:, 0, :2]
                promising = grid.look_up(cover, pelvises, False)
                starts, yaws = starts[promising], yaws[promising]
            chosen = self._fitting(fall, starts, yaws)[:_PLACES_JUDGED]
            bodies = _spread(balls, starts[chosen], yaws[chosen])
            wanted = np.ones(len(chosen), dtype=bool)
            if room is not None:
                wanted &= inside(
                    self.scene.scenario.world.rooms[room].outline, bodies[..., :2]
                ).all(1)
            if hidden is not None:
                wanted &= _hidden(self.scene, furniture, room, bodies) == hidden
            if wanted.any():
                index = chosen[wanted.argmax()]
                x, y = starts[index].tolist()
                return fall.placed(Pose2(x, y, float(yaws[index])))
        return None

    def _fitting(self, fall: Fall, starts: Array, yaws: Array) -> Array:
        """The indices of the starts from which no part of the body ever meets anything."""
        # Each stage costs more than the one before, and has fewer starts left to test.
        lying = _cover(fall.frames[-1:])
        stages = [lying[::7], lying, _cover(fall.frames[::3])]
        if self.gets_up:
            frames, end = getting_up(self.model, fall)
            stages += [_cover(frames[::6]), np.array([[end.x, end.y, BODY_RADIUS * self.scale]])]
        discs: list[Disc] = [*self.scene.bodies(self.name), *self.scene.loose]
        for robot in self.scene.robots.values():
            soon = robot.disc.after(0.5)
            discs.append(replace(soon, margin=soon.margin + _BRAKING_ROOM))
        chosen = np.arange(len(starts))
        for circles in stages:
            points = _spread(circles, starts[chosen], yaws[chosen])[..., :2]
            room = np.minimum(self.scene.floor.clearance(points), gaps(points, discs))
            chosen = chosen[(room >= circles[:, 2]).all(1)]
        return chosen


def is_hidden(scene: Scene, fall: Fall) -> bool:
    """Whether furniture hides the fallen body from the doorway of its room."""
    lying = fall.frames[-1]
    room = room_at(scene.scenario.world, lying.root[0], lying.root[1]) or None
    return bool(_hidden(scene, scene.furniture(), room, lying.balls()[None])[0])


def _cover(poses: BodyPose) -> Array:
    """Circles (x, y, radius) over all that the body passes above: capsule ends and middles."""
    balls, radii = poses.balls()[..., :2], skeleton.BALL_RADII * poses.scale + 0.02
    centres = np.concatenate([balls, (balls[:, ::2] + balls[:, 1::2]) / 2], axis=1)
    sizes = np.tile(np.r_[radii, radii[::2]], len(poses))
    return np.column_stack([centres.reshape(-1, 2), sizes])


def _spread(points: Array, starts: Array, yaws: Array) -> Array:
    """Points (n, 3) turned and moved to each start, shape (starts, n, 3)."""
    flat = (points[:, 0] + 1j * points[:, 1]) * np.exp(1j * yaws)[:, None]
    x, y = flat.real + starts[:, :1], flat.imag + starts[:, 1:]
    return np.stack([x, y, np.broadcast_to(points[:, 2], x.shape)], axis=-1)


def _hidden(scene: Scene, furniture: list[Solid], room: str | None, bodies: Array) -> Array:
    door = None if room is None else _entrance(scene, room)
    covered = np.zeros(bodies.shape[:2], dtype=bool)
    if door is not None and len(bodies):
        eye = np.array([*door, EYE_HEIGHT])
        low = np.minimum(bodies.min((0, 1)), eye)
        high = np.maximum(bodies.max((0, 1)), eye)
        for solid in furniture:
            hull = solid.hull_points()
            if (hull.max(0) > low).all() and (hull.min(0) < high).all():
                covered |= _blocks(solid, eye, bodies)
    return np.asarray(covered.mean(1) >= HIDDEN_SHARE)


def _entrance(scene: Scene, room: str) -> Array | None:
    """Of a room's doorways, the one nearest to where the first robot started."""
    around = np.array([(0.25, 0), (-0.25, 0), (0, 0.25), (0, -0.25)])
    outline = scene.scenario.world.rooms[room].outline
    doors = scene.doors[inside(outline, scene.doors[:, None] + around).any(1)]
    if not len(doors):
        return None
    return np.asarray(doors[np.linalg.norm(doors - scene.entry, axis=1).argmin()])


def _blocks(solid: Solid, eye: Array, points: Array) -> Array:
    """Which lines of sight pass through the solid; a round one counts as the box inside it."""
    half = np.array(solid.size) / 2
    half *= {"box": (1, 1, 1), "cylinder": (0.7, 0.7, 1), "ellipsoid": (0.57,) * 3}[solid.kind]
    turn, centre = solid.pose[:3, :3], solid.pose[:3, 3]
    origin, rays = (eye - centre) @ turn, (points - eye) @ turn
    rays = np.where(np.abs(rays) < 1e-12, 1e-12, rays)
    first, second = (-half - origin) / rays, (half - origin) / rays
    enters, leaves = np.minimum(first, second).max(-1), np.maximum(first, second).min(-1)
    return np.asarray((enters < leaves) & (leaves > 0) & (enters < 1))
