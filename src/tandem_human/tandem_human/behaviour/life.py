"""One person: their tasks, or else their day, worked out frame by frame into a pose queue."""

import math
from collections.abc import Generator, Sequence

import numpy as np

from tandem_core.frames import Pose2
from tandem_core.random_streams import random_stream
from tandem_core.scenario.action import Action
from tandem_core.scenario.person import Person
from tandem_geometry.solids import room_at
from tandem_human.behaviour.day import Day
from tandem_human.behaviour.hands_at_work import HandsAtWork, Script
from tandem_human.behaviour.obstacles import Disc
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.spots import BODY_RADIUS
from tandem_human.behaviour.surroundings import Surroundings
from tandem_human.behaviour.voice import EARSHOT, Voice
from tandem_human.behaviour.worker import Worker
from tandem_human.body import skeleton
from tandem_human.handling.movement import Timing
from tandem_human.handling.planner import Planner
from tandem_human.motion.model import SHIPPED, load_model
from tandem_human.motion.phase_network import ELDERLY, Style
from tandem_human.motion.pose_queue import Frame, PoseQueue

# Seconds for which somebody who is spoken to stays where they are.
_ATTENTION = 5.0
# Seconds for which the hands stay at the last target, before the person idles.
_LINGERING = 1.0
_PERSON_MARGIN = 0.12
_OUTLINE = [skeleton.PELVIS, skeleton.SKULL, *(joint for leg in skeleton.LEGS for joint in leg[1:])]
# The pace of the hands, and the style of the walk.
_GAITS = {"normal": (1.0, Style()), "elderly": (0.8, ELDERLY)}
# By how much the seed varies pace, step length and arm swing, either way.
_VARIATION = np.array([0.08, 0.06, 0.3])


class Life:
    """Starts in its first place and posture, and adds a frame to `queue` with each `update`."""

    def __init__(self, scene: Scene, surroundings: Surroundings, name: str) -> None:
        def stream(purpose: str) -> np.random.Generator:
            return random_stream(scene.scenario.seed, f"people/{name}/{purpose}")

        self.name, self._scene, person = name, scene, scene.scenario.people[name]
        model = load_model(person.motion or SHIPPED)
        speed, pace, style = _manner(person, stream("manner"))
        self._day = Day(scene, name, model, (speed, style), stream)
        self.mover, self.voice = self._day.mover, Voice(person.answers, stream("voice"))
        self.planner = Planner(model, Timing(scene.frame_time, pace))
        self._hands = HandsAtWork(scene, surroundings, name, self.mover, self.planner)
        self._worker = Worker(scene, name, self.mover, self._day.legs, self._hands, stream("work"))
        self._script = self._day.from_the_start()
        self._tasks = 0
        if person.tasks:
            self._script = self._then_idle(self._worker.begin(0, person.tasks))
        self._room, self._room_found_at = "", (math.inf, math.inf)
        self._show_place()
        self.queue = PoseQueue(Frame(0.0, self.mover.pose, self.mover.activity, self.room))

    @property
    def behind_furniture(self) -> bool:
        return self._day.behind_furniture

    @property
    def room(self) -> str:
        """Where the pelvis is; empty outside every room."""
        x, y, _ = self.mover.pose.root.tolist()
        if math.dist((x, y), self._room_found_at) > 0.05:
            self._room, self._room_found_at = room_at(self._scene.scenario.world, x, y), (x, y)
        return self._room

    def assign(self, actions: Sequence[Action]) -> int:
        """Pre-empts whatever the person is doing, and returns the new task's number."""
        self._tasks += 1
        script = self._worker.begin(self._tasks, actions)
        if self._day.is_down_for_good:
            self._worker.end("failed", f"{self.name} has fallen and cannot get up")
        else:
            self._switch_to(self._then_idle(script))
        return self._tasks

    def cancel(self, task: int) -> None:
        if self._worker.doing is not None and self._worker.doing.task == task:
            self._worker.end("cancelled", "the task was cancelled")
            self._switch_to(self._idle())

    def update(self) -> None:
        scene, mover, hands = self._scene, self.mover, self._hands
        before = mover.pose
        self._accept_offers()
        next(self._script)
        if mover.update(scene.frame_time) is not before:
            self._show_place()
        progress, self._worker.progress = tuple(self._worker.progress), []
        doing = (mover.activity, self.room, self.behind_furniture, hands.far_from_data)
        self.queue.add(Frame(scene.time, mover.pose, *doing, hands.held(), progress))

    def hear(self, speaker: Disc) -> None:
        x, y, _ = self.mover.pose.joints()[skeleton.SKULL].tolist()
        if speaker.distance(Pose2(x, y)) <= EARSHOT:
            self._day.legs.held_until = self._scene.time + _ATTENTION
            self.voice.hear(self._scene.time, self.mover.activity)

    def _switch_to(self, script: Script) -> None:
        if isinstance(self._script, Generator):
            self._script.close()
        self._script = script

    def _then_idle(self, task: Script) -> Script:
        yield from task
        yield from self._scene.pause(_LINGERING)
        yield from self._idle()

    def _idle(self) -> Script:
        while self.mover.busy:
            yield
        yield from self._hands.come_to_rest()
        yield from self._day.after_a_task(bool(self._hands.holds))

    def _accept_offers(self) -> None:
        """Somebody with nothing to do takes what is held out to them."""
        for name, offer in self._scene.objects.offers.items():
            if offer.receiver == self.name and not offer.noticed and self._worker.doing is None:
                offer.noticed = True
                self.assign([Action(do="take", object=name)])
                return

    def _show_place(self) -> None:
        """Lets the others know what floor this body takes up."""
        mover, radius = self.mover, BODY_RADIUS * self.mover.scale
        discs: tuple[Disc, ...]
        if mover.upright:
            at, speed = mover.walker.where, mover.walker.speed
            velocity = speed * math.cos(at.yaw), speed * math.sin(at.yaw)
            discs = (Disc(at.x, at.y, radius, _PERSON_MARGIN, *velocity),)
        else:
            discs = tuple(Disc(x, y, radius) for x, y, _ in mover.pose.joints()[_OUTLINE].tolist())
        self._scene.people[self.name], self._scene.poses[self.name] = discs, mover.pose


def _manner(person: Person, random: np.random.Generator) -> tuple[float, float, Style]:
    """Walking speed, the pace of the hands, and the style of the walk."""
    pace, style = _GAITS[person.gait]
    quick, step, swing = (1 + person.variation * _VARIATION * random.uniform(-1, 1, 3)).tolist()
    return (
        person.speed * quick,
        pace * quick,
        Style(style.step * step, style.swing * swing, style.frailty),
    )
