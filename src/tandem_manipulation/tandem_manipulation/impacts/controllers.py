"""Makes a scenario's controller, behind the delay and loss of its link."""

import io
from collections import deque
from contextlib import redirect_stderr
from typing import Any, Generic, TypeVar

import numpy as np

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import pose_row_of
from tandem_core.own_code import blamed_on, load_names
from tandem_core.random_streams import random_stream
from tandem_core.scenario import Scenario
from tandem_core.scenario.arm_controller import ArmController
from tandem_core.signals import (
    ArmCommand,
    ArmReading,
    ArmSignals,
    Commands,
    Controller,
    Readings,
    command_fault,
    place_and_angles,
)
from tandem_geometry.arms.installed import installed_arms
from tandem_geometry.solids import part_anchor
from tandem_manipulation.impacts.boxing import BoxingController
from tandem_manipulation.impacts.grab import GrabController
from tandem_manipulation.impacts.toss import TossController
from tandem_manipulation.warm_up import warm_up

Message = TypeVar("Message")
REHEARSAL = 1.0  # seconds, in which the reference gets near to its first contact


def make_controller(scenario: Scenario, signals: dict[str, ArmSignals]) -> Controller:
    spec = scenario.arm_controller
    assert spec is not None and spec.is_given
    built_in = TossController if spec.toss else BoxingController if spec.box else GrabController
    controller = (_Own if spec.file else built_in)(scenario, signals)
    return _Remote(controller, spec) if spec.delay or spec.loss else controller


def rehearse(scenario: Scenario) -> None:
    """Compiles a built-in controller's code, for which a simulator in real time would not wait."""
    if scenario.arm_controller is None or scenario.arm_controller.file:
        return
    warm_up()
    arms, world = installed_arms(scenario), scenario.world
    controller = make_controller(scenario, {name: arm.signals for name, arm in arms.items()})
    objects = {it: place_and_angles(pose_row_of(part_anchor(world, it)[1])) for it in world.objects}
    at_rest = {}
    for name, arm in arms.items():
        positions = np.array([arm.start[it] for it in arm.signals.joints])
        at_rest[name] = ArmReading(positions, 0 * positions, 0 * positions, {})
    # These arms do not move, which the controller may complain of.
    with redirect_stderr(io.StringIO()):
        for tick in range(round(REHEARSAL / scenario.physics.tick)):
            controller.step(Readings(tick * scenario.physics.tick, at_rest, objects))


class _Own(Controller):
    """A fault in a user's class is bad input, and names its line."""

    def __init__(self, scenario: Scenario, signals: dict[str, ArmSignals]) -> None:
        super().__init__(scenario, signals)
        spec = scenario.arm_controller
        assert spec and spec.file and spec.name
        self._file = spec.file
        classes: dict[str, Any] = {
            name: it
            for name, it in load_names(spec.file).items()
            if isinstance(it, type) and issubclass(it, Controller) and it is not Controller
        }
        if spec.name not in classes:
            cause = f"has no Controller named {spec.name}; {suggestion(spec.name, classes)}"
            raise InputError(cause, spec.file)
        with blamed_on(spec.file):
            self._controller = classes[spec.name](scenario, signals)

    def step(self, readings: Readings) -> Commands:
        with blamed_on(self._file):
            given = self._controller.step(readings)
            if not isinstance(given, dict) or not all(
                isinstance(it, ArmCommand) for it in given.values()
            ):
                raise TypeError("step must return an ArmCommand for each arm's name, or {}")
            commands = {
                arm: ArmCommand(np.array(it.values, dtype=float).ravel(), dict(it.events))
                for arm, it in given.items()
            }
        if fault := command_fault(commands, self.signals):
            raise InputError(f"at {readings.time:g} s, {fault}", self._file)
        return commands


class _Wire(Generic[Message]):
    def __init__(self, spec: ArmController, tick: float, random: np.random.Generator) -> None:
        self._delay, self._loss, self._random = (
            (round(spec.delay / tick) - 0.5) * tick,
            spec.loss,
            random,
        )
        self._under_way: deque[tuple[float, Message]] = deque()

    def send(self, time: float, message: Message) -> None:
        if self._random.random() >= self._loss:
            self._under_way.append((time + self._delay, message))

    def receive(self, time: float) -> list[Message]:
        arrived = []
        while self._under_way and self._under_way[0][0] <= time:
            arrived.append(self._under_way.popleft()[1])
        return arrived


class _Remote(Controller):
    """Readings and commands come late, or not at all."""

    def __init__(self, controller: Controller, spec: ArmController) -> None:
        super().__init__(controller.scenario, controller.signals)
        seed, tick, self._controller = self.scenario.seed, self.scenario.physics.tick, controller
        self._up = _Wire[Readings](spec, tick, random_stream(seed, "link/readings"))
        self._down = _Wire[Commands](spec, tick, random_stream(seed, "link/commands"))

    def step(self, readings: Readings) -> Commands:
        self._up.send(readings.time, readings)
        for arrived in self._up.receive(readings.time):
            self._down.send(readings.time, self._controller.step(arrived))
        commands: Commands = {}
        for each in self._down.receive(readings.time):
            for arm, it in each.items():
                earlier = commands.get(arm, it)
                values = it.values if len(it.values) else earlier.values
                commands[arm] = ArmCommand(values, earlier.events | it.events)
        return commands
