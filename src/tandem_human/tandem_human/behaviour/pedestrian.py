"""Getting from place to place among robots, furniture and other people.

Each skill is a generator that acts once per update and returns whether it succeeded.
"""

import math
from collections.abc import Generator, Sequence

import numpy as np

from tandem_core.frames import Array, Pose2, wrap_angle
from tandem_geometry.grid_search import distances_from
from tandem_human.behaviour.obstacles import Disc, densified, free_run, gaps
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.spots import BODY_RADIUS
from tandem_human.motion.mover import Mover

Skill = Generator[None, None, bool]

_STEP, _LOOKAHEAD = 0.05, 7
_ARRIVED = 0.05
# Radians off course at which a walker stands and turns.
_SHARP_TURN = 1.0
_GENTLE_BRAKING = 1.0
# A route keeps this much further from others than is needed, as corners get cut.
_ROUTE_SLACK = 0.12
_LOOK_EVERY = 0.6
_SIDESTEP_RANGE = 5.0
_ATTEMPTS = 7


class Pedestrian:
    """Stands still until `held_until`, whatever it was asked to do."""

    def __init__(
        self, scene: Scene, name: str, mover: Mover, speed: float, random: np.random.Generator
    ) -> None:
        self.held_until = -math.inf
        self._scene, self._name, self._mover = scene, name, mover
        self._speed, self._random = speed, random
        self._radius = BODY_RADIUS * mover.scale

    @property
    def where(self) -> Pose2:
        return self._mover.walker.where

    def go_to(self, goal: Pose2, face: bool) -> Skill:
        """Walks round whatever is in the way, and steps aside where there is no way round."""
        for _ in range(_ATTEMPTS):
            if math.dist(self.where.xy, goal.xy) < 2 * _ARRIVED:
                if face:
                    yield from self._turn_to(goal.yaw)
                # Someone who was passing at speed has overshot by now, and must come back.
                if math.dist(self.where.xy, goal.xy) < 3 * _ARRIVED:
                    return True
            route = self._route(goal.xy)
            if route is None:
                return False
            arrived = yield from self._follow(route, look_ahead=True)
            if not arrived and self._blocked_for_good(goal.xy):
                yield from self.step_aside()
                yield from self._wait(self._random.uniform(0.5, 2.0))
        return False

    def in_the_way(self) -> bool:
        """Whether a robot that is close by wants to pass where the person is."""
        here = self.where
        for robot in self._scene.robots.values():
            if robot.disc.distance(here) < 2.5:
                nearest = np.linalg.norm(robot.way_ahead(2.5) - here.xy, axis=1).min()
                if nearest < robot.disc.radius + self._radius + 0.2:
                    return True
        return False

    def step_aside(self) -> Skill:
        """To the nearest roomy place that is off the robots' ways and away from others."""
        scene, here = self._scene, self.where.xy
        plan = scene.floor_around(here[None], _SIDESTEP_RANGE)
        entry = plan.nearest_free(here, self._radius)
        if entry is None:
            return False
        cells = np.argwhere(plan.clearances >= self._radius)
        points, others = plan.grid.centres(cells), self._near(scene.bodies(self._name), 7.0)
        away = gaps(points, others)
        passable = np.zeros_like(plan.clearances, dtype=bool)
        passable[tuple(cells.T)] = away >= min(self._radius, gaps(entry, others) - 0.04)
        size = plan.grid.resolution
        walk = distances_from(passable, plan.grid.cells_at(entry), _SIDESTEP_RANGE / size) * size
        cost = walk[tuple(cells.T)]
        reached = np.isfinite(cost)
        if not reached.any():
            return False
        points, away, cost = points[reached], away[reached], cost[reached]
        ways = [
            Disc(x, y, robot.disc.radius)
            for robot in scene.robots.values()
            for x, y in robot.way_ahead(2 * _SIDESTEP_RANGE)[::2]
        ]
        doors = [Disc(x, y, 0.0) for x, y in scene.doors]
        cost += 15 * np.maximum(self._radius + 0.55 - gaps(points, ways), 0)
        cost += 6 * np.maximum(self._radius + 0.7 - away, 0)
        cost += 4 * np.maximum(1.1 - gaps(points, doors), 0)
        cost += 15 * np.maximum(self._radius - gaps(points, scene.loose), 0)
        # Where a robot can still pass, unless the person keeps to the wall.
        cost += 2 * np.maximum(0.7 - plan.clearance(points), 0)
        route = self._route(points[cost.argmin()])
        return route is not None and (yield from self._follow(route, look_ahead=False))

    def _turn_to(self, yaw: float) -> Skill:
        while abs(error := wrap_angle(yaw - self.where.yaw)) > 0.04:
            self._walk(0.0, 3.0 * error)
            yield
        while self._mover.walker.stepping:
            yield
        return True

    def _wait(self, seconds: float) -> Skill:
        until = self._scene.time + seconds
        while self._scene.time < until and not self.in_the_way():
            yield
        return True

    def _walk(self, speed: float, turn_rate: float) -> None:
        if self._scene.time >= self.held_until:
            self._mover.walk(speed, turn_rate)

    def _near(self, discs: Sequence[Disc], reach: float) -> list[Disc]:
        here = self.where
        return [disc for disc in discs if disc.distance(here) < reach]

    def _path(self, goal: Array, discs: Sequence[Disc], anywhere: bool = False) -> Array | None:
        here = self.where.xy
        plan = (
            self._scene.floor if anywhere else self._scene.floor_around(np.array([here, goal]), 4)
        )
        avoid = [(np.array([d.x, d.y]), d.radius + d.margin + _ROUTE_SLACK) for d in discs]
        return plan.path(here, goal, self._radius, avoid)

    def _in_view(self) -> list[Disc]:
        """Bodies that are near enough to plan round, with where moving ones are about to be."""
        bodies = self._near(self._scene.bodies(self._name), 3.5)
        soon = [disc.after(1.0) for disc in bodies if disc.vx or disc.vy]
        return bodies + [disc for disc in soon if disc.distance(self.where) > 1.0]

    def _route(self, goal: Array) -> Array | None:
        """Round everything if possible; else up to those in the way; else pushing loose things."""
        loose = [Disc(disc.x, disc.y, disc.radius - _ROUTE_SLACK) for disc in self._scene.loose]
        bodies = self._in_view()
        options = [(bodies + loose, False), (loose, False), (loose, True), ([], True)]
        for discs, anywhere in options if bodies else options[1:]:
            if (corners := self._path(goal, discs, anywhere)) is not None:
                return densified(corners, _STEP)
        return None

    def _blocked_for_good(self, goal: Array) -> bool:
        return self.in_the_way() or self._path(goal, self._in_view()) is None

    def _follow(self, route: Array, look_ahead: bool) -> Skill:
        """Pure pursuit. Fails once the person has been held up for a moment."""
        scene, points = self._scene, route.tolist()
        patience = self._random.uniform(0.5, 1.1)
        reached, moved_at, looked_at = 0, scene.time, scene.time
        while True:
            here = self.where
            at = (here.x, here.y)
            while reached + 1 < len(points) and math.dist(at, points[reached]) < _LOOKAHEAD * _STEP:
                reached += 1
            x, y = points[reached]
            left = math.dist(at, (x, y)) + (len(points) - 1 - reached) * _STEP
            if left < _ARRIVED:
                return True
            if look_ahead and scene.time - looked_at > _LOOK_EVERY:
                looked_at = scene.time
                if (detour := self._detour(np.array(points[reached:]))) is not None:
                    points, reached = detour.tolist(), 0
            error = wrap_angle(math.atan2(y - here.y, x - here.x) - here.yaw)
            run = free_run(here, self._radius, scene.bodies(self._name))
            # Braking takes a moment to set in.
            run -= 0.1 * self._mover.walker.speed
            speed = min(self._speed, math.sqrt(2 * _GENTLE_BRAKING * max(min(run, left), 0)))
            speed = min(speed, 2.5 * left) * max(1 - (error / _SHARP_TURN) ** 2, 0)
            if run > 0.03 or abs(error) > 0.3 or scene.time < self.held_until:
                moved_at = scene.time
                self._walk(speed if run > 0.03 else 0.0, 4.0 * error)
            elif scene.time - moved_at > patience:
                return False
            yield

    def _detour(self, rest: Array) -> Array | None:
        """A new route, if somebody has got onto the next metres of the old one."""
        bodies = self._in_view()
        if gaps(rest[:50], bodies).min() >= self._radius:
            return None
        corners = self._path(rest[-1], bodies + self._scene.loose)
        if corners is None:
            return None
        detour = densified(corners, _STEP)
        # Waiting a moment beats a walk round the whole building.
        return detour if len(detour) < len(rest) + 5.0 / _STEP else None
