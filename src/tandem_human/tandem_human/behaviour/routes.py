"""Plans one person's ways across the floor."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_geometry.floor_plan import COMFORT, FloorPlan
from tandem_human.behaviour.obstacles import Disc, densified, gaps
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.spots import BODY_RADIUS
from tandem_human.motion.mover import Mover

STEP = 0.05
# A route keeps this much further from others than is needed, as corners get cut.
_SLACK = 0.12
_MARGIN = 4.0
# Radians per second at which bends are taken, and metres per second squared of slowing for them.
_EASY_TURN, _SLOWING = 1.0, 1.0
# How far a way bows to one side by habit: per metre of its length, and at most.
_BOW, _MOST_BOW = 0.04, 0.3


class Route:
    """Points `STEP` apart, and how far along them a walker has come."""

    def __init__(self, points: Array) -> None:
        self._reached = 0
        self._points: list[list[float]] = []
        self._limits: list[float] = []
        self.go_on_by(points)

    @property
    def rest(self) -> Array:
        return np.array(self._points[self._reached :])

    @property
    def speed_limit(self) -> float:
        return self._limits[self._reached]

    def go_on_by(self, points: Array) -> None:
        """Replaces the rest."""
        self._points[self._reached :] = points.tolist()
        # The bend at each point is the angle between the chords to 0.2 m before and after it.
        padded = np.pad(points @ (1, 1j), 4, mode="edge")
        bends = np.abs(np.angle((padded[8:] - padded[4:-4]) * np.conj(padded[4:-4] - padded[:-8])))
        squares = np.maximum(_EASY_TURN * 4 * STEP / (bends + 1e-3), 0.15) ** 2
        # The walker's aim is ahead of the walker, so a bend's limit holds until the aim is past it.
        squares = np.min(
            [np.pad(squares, (late, 0), mode="edge")[: len(points)] for late in range(5)], 0
        )
        gain = 2 * _SLOWING * STEP * np.arange(len(points))
        braked = np.minimum.accumulate((squares + gain)[::-1])[::-1] - gain
        self._limits[self._reached :] = np.sqrt(braked).tolist()

    def aim(self, here: Pose2, lookahead: float) -> tuple[float, float, float]:
        """The point to make for, and the metres that are left."""
        points, at = self._points, (here.x, here.y)
        while self._reached + 1 < len(points) and math.dist(at, points[self._reached]) < lookahead:
            self._reached += 1
        x, y = points[self._reached]
        return x, y, math.dist(at, (x, y)) + (len(points) - 1 - self._reached) * STEP

    def points_ahead(self, points: list[Array]) -> list[Array]:
        """Those of the points, which the route was to pass in order, that it has not yet passed."""
        ahead = list(points)
        for passed in self._points[: self._reached + 1]:
            while ahead and math.dist(passed, ahead[0]) < 2 * STEP:
                del ahead[0]
        return ahead if self._reached + 1 < len(self._points) else []


class Routes:
    """From wherever the person stands."""

    def __init__(self, scene: Scene, name: str, mover: Mover, random: np.random.Generator) -> None:
        person = scene.scenario.people[name]
        self.radius = BODY_RADIUS * mover.scale
        self._scene, self._name, self._mover, self._random = scene, name, mover, random
        self._headroom, self._variation = person.height + 0.02, person.variation

    @property
    def floor(self) -> FloorPlan:
        return self._scene.floor_for(self._headroom)

    def floor_around(self, points: Array, margin: float = _MARGIN) -> FloorPlan:
        return self._scene.floor_around(points, margin, self._headroom)

    def near(self, discs: Sequence[Disc], reach: float) -> list[Disc]:
        here = self._mover.walker.where
        return [disc for disc in discs if disc.distance(here) < reach]

    def to(self, goal: Array) -> Route | None:
        points = self._way(self._mover.walker.where.xy, goal)
        return None if points is None else Route(self._bowed(points))

    def through(self, points: list[Array]) -> Route | None:
        """In straight lines, except where something is in the way."""
        legs, loose = [], self._scene.loose
        for start, end in pairwise([self._mover.walker.where.xy, *points]):
            line = densified(np.array([start, end]), STEP)
            room = np.minimum(self.floor.clearance(line), gaps(line, loose))
            leg = line if room.min() >= min(self.radius, room[0]) > 0 else self._way(start, end)
            if leg is None:
                return None
            legs.append(leg)
        return Route(densified(np.vstack(legs), STEP))

    def is_blocked(self, goal: Array) -> bool:
        return self._path(self._mover.walker.where.xy, goal, self._in_view()) is None

    def mend(self, route: Route) -> None:
        """Leads round somebody who has got onto the next metres, and back onto the route."""
        bodies = self._in_view()
        if not bodies or gaps((rest := route.rest)[:50], bodies).min() >= self.radius:
            return
        rejoin = min(len(rest) - 1, 100)
        corners = self._path(self._mover.walker.where.xy, rest[rejoin], bodies + self._scene.loose)
        # Waiting a moment beats a walk round the whole building.
        if corners is not None and len(detour := densified(corners, STEP)) < rejoin + 5.0 / STEP:
            route.go_on_by(np.vstack([detour, rest[rejoin + 1 :]]))

    def _way(self, start: Array, goal: Array) -> Array | None:
        """Round everything if possible; else up to those in the way; else pushing loose things."""
        loose = [Disc(disc.x, disc.y, disc.radius - _SLACK) for disc in self._scene.loose]
        bodies = self._in_view()
        options = [(bodies + loose, False), (loose, False), (loose, True), ([], True)]
        for discs, anywhere in options if bodies else options[1:]:
            if (corners := self._path(start, goal, discs, anywhere)) is not None:
                return densified(corners, STEP)
        return None

    def _path(
        self, start: Array, goal: Array, discs: Sequence[Disc], anywhere: bool = False
    ) -> Array | None:
        plan = self.floor if anywhere else self.floor_around(np.array([start, goal]))
        avoid = [(np.array([d.x, d.y]), d.radius + d.margin + _SLACK) for d in discs]
        return plan.path(start, goal, self.radius, avoid)

    def _in_view(self) -> list[Disc]:
        """Bodies that are near enough to plan round, with where moving ones are about to be."""
        bodies = self.near(self._scene.bodies_near(self._name), 3.5)
        soon = [disc.after(1.0) for disc in bodies if disc.vx or disc.vy]
        return bodies + [disc for disc in soon if disc.distance(self._mover.walker.where) > 1.0]

    def _bowed(self, points: Array) -> Array:
        """Nobody walks the same line twice, where there is room for another."""
        chord = points[-1] - points[0]
        bow = self._variation * self._random.normal(0, _BOW) * np.array([-chord[1], chord[0]])
        bow *= _MOST_BOW / max(math.hypot(*bow), _MOST_BOW)
        bowed = points + np.outer(np.sin(np.linspace(0, math.pi, len(points))), bow)
        others = self._in_view() + self._scene.loose
        room, bowed_room = (
            np.minimum(self.floor.clearance(p), gaps(p, others)) for p in (points, bowed)
        )
        fits = (bowed_room >= np.minimum(room, self.radius + COMFORT) - 0.03).all()
        return densified(bowed, STEP) if fits else points
