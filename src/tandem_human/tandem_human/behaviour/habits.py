"""A person's choices: which room, which posture, which place, and where to fall."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.routine import room_probabilities
from tandem_core.scenario.person import RestingPosture
from tandem_human.behaviour.fall_sites import FallFinder
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.spots import (
    BODY_RADIUS,
    Spot,
    furniture_spots,
    roaming_floor,
    standing_spot,
)

# The weight of each posture that a room offers.
_BY_DAY = {"standing": 0.35, "sitting": 0.5, "lying": 0.15}
_BY_NIGHT = {"standing": 0.05, "sitting": 0.05, "lying": 0.9}
_BEDTIME, _MORNING = 22.0, 7.0


class Habits:
    """`here` is where the person is; None before the run, when they can be put anywhere."""

    def __init__(self, scene: Scene, name: str, scale: float, random: np.random.Generator) -> None:
        self._scene, self._name, self._scale, self._random = scene, name, scale, random
        self._person = scene.scenario.people[name]
        self._radius = BODY_RADIUS * scale

    def first_spot(self) -> Spot:
        person = self._person
        if person.pose is not None:
            return Spot(person.pose.on_floor())
        for room in self._rooms(person.room):
            if spot := self._spot_in(room, None, person.posture):
                return spot
        raise InputError(
            f"people.{self._name} finds no free place for {person.posture or 'standing'} "
            f"in {person.room or 'the world'}"
        )

    def next_spot(self, here: Array) -> Spot | None:
        return self._spot_in(next(self._rooms(None)), here, None)

    def first_fall(self, finder: FallFinder) -> Spot | None:
        """In the drawn room if there is space; a fall that is to be hidden may need another."""
        hidden = bool(self._random.random() < self._person.fall.behind_furniture)
        rooms = list(self._rooms(self._person.room))
        tries: list[tuple[str | None, bool | None]]
        if hidden:
            tries = [(room, wish) for wish in (True, None) for room in rooms]
        else:
            tries = [(room, wish) for room in rooms for wish in (False, None)]
        for room, wish in tries:
            if fall := finder.on_floor(self._floor(room, None), room, wish):
                return Spot(fall.start, fall=fall)
        return None

    def nearby_fall(self, finder: FallFinder, here: Array) -> Spot | None:
        """On this spot with another heading, else as near as there is space."""
        floor = roaming_floor(self._scene, here, self._radius)
        distances = np.linalg.norm(floor - here, axis=1)
        for points in (here[None], floor[distances < 1.5], floor):
            if fall := finder.on_floor(points, None, None):
                return Spot(fall.start, fall=fall)
        return None

    def _rooms(self, given: str | None) -> Iterator[str | None]:
        """All rooms, each drawn by its probability from those left. None stands for anywhere."""
        scenario, routine = self._scene.scenario, self._person.routine
        if given is not None or routine is None or not scenario.world.rooms:
            yield given
            return
        hour = scenario.hour_at(self._scene.time)
        left = dict(room_probabilities(routine, list(scenario.world.rooms), hour))
        while left:
            room = self._draw({room: share + 1e-12 for room, share in left.items()})
            del left[room]
            yield room

    def _spot_in(
        self, room: str | None, here: Array | None, posture: RestingPosture | None
    ) -> Spot | None:
        scene, floor = self._scene, self._floor(room, here)
        standing = standing_spot(scene, self._name, self._scale, floor, self._random)
        spots = [standing] if standing else []
        if room is not None or posture is not None:
            spots += furniture_spots(scene, self._name, self._scale, room)
        spots = [spot for spot in spots if posture in (None, spot.posture)]
        if not spots:
            return None
        offered = {spot.posture for spot in spots}
        night = not _MORNING <= scene.scenario.hour_at(scene.time) < _BEDTIME
        weights = _BY_NIGHT if night else _BY_DAY
        drawn = self._draw({kind: weight for kind, weight in weights.items() if kind in offered})
        spots = [spot for spot in spots if spot.posture == drawn]
        spot = spots[self._random.integers(len(spots))]
        if spot.bed is not None:
            return replace(spot, bed=replace(spot.bed, head_turn=self._random.uniform(-0.7, 0.7)))
        return spot

    def _floor(self, room: str | None, here: Array | None) -> Array:
        """The floor to choose from, without pockets that furniture cuts off."""
        scene = self._scene
        if room is None:
            robot = next(iter(scene.robots.values()), None)
            centre = here if robot is None else np.array([robot.disc.x, robot.disc.y])
            if centre is None:
                centre = scene.floor.random_place(self._random, self._radius)
            return (
                np.empty((0, 2)) if centre is None else roaming_floor(scene, centre, self._radius)
            )
        floor = scene.floor_of(room)
        connected = scene.floor.grid.look_up(scene.floor.main_area(self._radius), floor, False)
        return np.asarray(floor[connected] if connected.any() else floor)

    def _draw(self, weights: dict[str, float]) -> str:
        shares = np.array(list(weights.values()))
        return list(weights)[self._random.choice(len(shares), p=shares / shares.sum())]
