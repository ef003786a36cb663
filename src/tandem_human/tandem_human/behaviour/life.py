"""One person's day: stay somewhere, move on, and perhaps fall."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Pose2
from tandem_core.random_streams import random_stream
from tandem_geometry.solids import room_at
from tandem_human.behaviour.fall_sites import FallFinder, is_hidden
from tandem_human.behaviour.habits import Habits
from tandem_human.behaviour.obstacles import Disc, gaps
from tandem_human.behaviour.pedestrian import Pedestrian
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.spots import BODY_RADIUS, Spot
from tandem_human.behaviour.voice import EARSHOT, Voice
from tandem_human.body import skeleton
from tandem_human.motion.falling import Fall
from tandem_human.motion.model import load_model
from tandem_human.motion.mover import Activity, Mover

Script = Iterator[None]

# Seconds for which somebody who is spoken to stays where they are.
_ATTENTION = 5.0
_PERSON_MARGIN = 0.12
_GLANCE_EVERY = 0.3
# Less than it takes to choose a seat, so that neighbours never wait for each other to rise.
_ROOM_TO_RISE = 0.15
# Seconds before trying again, when there is nowhere to go or no space to fall.
_RETRY = 2.0
_OUTLINE = [skeleton.PELVIS, skeleton.SKULL, *(joint for leg in skeleton.LEGS for joint in leg[1:])]


class Life:
    """Starts in its first place and posture, and goes on with each `update`."""

    def __init__(self, scene: Scene, name: str) -> None:
        def stream(purpose: str) -> np.random.Generator:
            return random_stream(scene.scenario.seed, f"people/{name}/{purpose}")

        self.name, self.behind_furniture = name, False
        self._scene, self._person = scene, scene.scenario.people[name]
        person, model = self._person, load_model()
        scale = person.height / skeleton.REFERENCE_HEIGHT
        self._stays = stream("stays")
        self._habits = Habits(scene, name, scale, stream("places"))
        gets_up = person.fall.get_up_after is not None
        self._falls = FallFinder(scene, name, model, scale, gets_up, stream("fall"))
        will_fall = stream("fate").random() < person.fall.probability
        self._fall_at = person.fall.at if will_fall else math.inf

        stay = self._draw_stay()
        spot = self._first_spot(stay)
        self.mover = Mover(model, scale, spot.where)
        for begin in self._ways_down(spot):
            begin()
            self.mover.skip_to_end()
        self.voice = Voice(person.answers, stream("voice"))
        self._legs = Pedestrian(scene, name, self.mover, person.speed, stream("walking"))
        self._script = self._live(spot, stay)
        self._room, self._room_found_at = "", (math.inf, math.inf)
        self._show_place()

    @property
    def room(self) -> str:
        """Where the pelvis is; empty outside every room."""
        x, y, _ = self.mover.pose.root.tolist()
        if math.dist((x, y), self._room_found_at) > 0.05:
            self._room, self._room_found_at = room_at(self._scene.scenario.world, x, y), (x, y)
        return self._room

    def update(self, dt: float) -> None:
        before = self.mover.pose
        next(self._script)
        if self.mover.update(dt) is not before:
            self._show_place()

    def hear(self, speaker: Disc) -> None:
        x, y, _ = self.mover.pose.joints()[skeleton.SKULL].tolist()
        if speaker.distance(Pose2(x, y)) <= EARSHOT:
            self._legs.held_until = self._scene.time + _ATTENTION
            self.voice.hear(self._scene.time, self.mover.activity)

    def _show_place(self) -> None:
        """Lets the others know what floor this body takes up."""
        mover, radius = self.mover, BODY_RADIUS * self.mover.scale
        discs: tuple[Disc, ...]
        if mover.on_feet:
            at, speed = mover.walker.where, mover.walker.speed
            velocity = speed * math.cos(at.yaw), speed * math.sin(at.yaw)
            discs = (Disc(at.x, at.y, radius, _PERSON_MARGIN, *velocity),)
        else:
            discs = tuple(Disc(x, y, radius) for x, y, _ in mover.pose.joints()[_OUTLINE].tolist())
        self._scene.people[self.name] = discs

    def _draw_stay(self) -> float:
        return float(self._stays.uniform(min(self._person.stay), max(self._person.stay)))

    def _first_spot(self, stay: float) -> Spot:
        person = self._person
        placed_freely = person.pose is None and person.posture in (None, "standing")
        if not (placed_freely and self._fall_at <= max(stay, _RETRY)):
            return self._habits.first_spot()
        if spot := self._habits.first_fall(self._falls):
            return spot
        where = person.room or "the world"
        raise InputError(f"people.{self.name} is to fall, but {where} has no free floor for that")

    def _ways_down(self, spot: Spot) -> Iterator[Callable[[], None]]:
        if (seat := spot.seat) is not None:
            yield lambda: self.mover.sit_down(seat)
        if (bed := spot.bed) is not None:
            yield lambda: self.mover.lie_down(bed)

    def _live(self, spot: Spot, stay: float) -> Script:
        if spot.fall is not None:
            yield from self._pause(self._fall_at)
            if self._falls.fits(spot.fall):
                yield from self._fall(spot.fall)
        while True:
            yield from self._unless_falling(self._stay(stay))
            yield from self._unless_falling(self._move_on())
            if self._scene.time >= self._fall_at:
                yield from self._fall_nearby()
            stay = self._draw_stay()

    def _unless_falling(self, script: Script) -> Script:
        """Runs a script, but breaks off between movements once it is time to fall."""
        while self._scene.time < self._fall_at or self.mover.busy:
            try:
                next(script)
            except StopIteration:
                return
            yield

    def _pause(self, seconds: float) -> Script:
        until = self._scene.time + seconds
        while self._scene.time < until:
            yield

    def _stay(self, seconds: float) -> Script:
        until = self._scene.time + seconds
        while self._scene.time < max(until, self._legs.held_until):
            yield from self._pause(_GLANCE_EVERY)
            if self.mover.on_feet and self._legs.in_the_way():
                yield from self._legs.step_aside()

    def _finish(self, begin: Callable[[], None]) -> Script:
        begin()
        while self.mover.busy:
            yield

    def _get_on_feet(self) -> Script:
        mover = self.mover
        moves = {
            Activity.LYING: mover.rise,
            Activity.SITTING: mover.stand_up,
            Activity.FALLEN: mover.get_up,
        }
        while not mover.on_feet:
            feet = mover.walker.where.xy
            while gaps(feet, self._scene.bodies(self.name)) < _ROOM_TO_RISE * mover.scale:
                yield from self._pause(_GLANCE_EVERY)
            yield from self._finish(moves[mover.activity])

    def _move_on(self) -> Script:
        yield
        while True:
            spot = self._habits.next_spot(self._legs.where.xy)
            if spot is not None and self._already_at(spot):
                return
            yield from self._get_on_feet()
            if spot and (yield from self._legs.go_to(spot.where, face=spot.seat is not None)):
                break
            yield from self._stay(_RETRY)
        if spot.seat is not None and self._still_free(spot):
            for begin in self._ways_down(spot):
                yield from self._finish(begin)

    def _already_at(self, spot: Spot) -> bool:
        """Nobody gets up only to sit down on the same seat, or to lie on the bed's other side."""
        if spot.bed is not None and self.mover.activity == Activity.LYING:
            return math.dist(spot.bed.where.xy, self.mover.pose.root[:2]) < 1.0
        seated = spot.posture == "sitting" and self.mover.activity == Activity.SITTING
        return seated and math.dist(spot.where.xy, self._legs.where.xy) < 0.1

    def _still_free(self, spot: Spot) -> bool:
        target = spot.bed or spot.seat
        assert target is not None
        return bool(gaps(target.where.xy, self._scene.bodies(self.name)) > 0.1)

    def _fall_nearby(self) -> Script:
        """In mid-stride if there is space; otherwise after the few steps to where there is."""
        yield from self._get_on_feet()
        if fall := self._falls.here(self._legs.where):
            yield from self._fall(fall)
            return
        spot = self._habits.nearby_fall(self._falls, self._legs.where.xy)
        arrived = spot is not None and (yield from self._legs.go_to(spot.where, face=True))
        if arrived and spot and spot.fall and self._falls.fits(spot.fall):
            yield from self._fall(spot.fall)
        else:
            yield from self._pause(_RETRY)

    def _fall(self, fall: Fall) -> Script:
        self._fall_at, self.behind_furniture = math.inf, is_hidden(self._scene, fall)
        yield from self._finish(lambda: self.mover.fall(fall))
        down_for = self._person.fall.get_up_after
        yield from self._pause(math.inf if down_for is None else down_for)
        yield from self._get_on_feet()
        self.behind_furniture = False
