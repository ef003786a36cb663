"""What the built-in controllers share: their clock, their beliefs and their basic moves."""

import math
import sys
from abc import abstractmethod
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array, pose_row_of, transform
from tandem_core.scenario import Scenario
from tandem_core.signals import ArmSignals, Commands, Controller, Readings
from tandem_geometry.arms.installed import installed_arm
from tandem_geometry.inertia import part_inertia
from tandem_geometry.sighting import Sighting
from tandem_manipulation.belief import Belief
from tandem_manipulation.impacts.aims import ImpactLimits, JointFlow, TipFlow
from tandem_manipulation.impacts.driven_arm import DrivenArm
from tandem_manipulation.impacts.flows import Arrival, Flow, Settling
from tandem_manipulation.impacts.learned_flow import LearnedFlow, read_flows
from tandem_manipulation.planning.planner import Planner

# A script yields once for each step of the QP.
Script = Iterator[None]
PLANNING_PERIOD = 0.005
MOST_STEPS_CAUGHT_UP = 10
TRANSIT = Settling(speed=1.2, braking=2.5)
JOINT_TRANSIT = Settling(speed=1.0, braking=4.2)
CREEP = 0.02  # metres per second at which a contact is no impact
# Newtons more than before at which the tip has met something, creeping and at speed.
TOUCH, BLOCKED = 3.0, 12.0
EXPECTED_WITHIN = 0.02  # metres before its goal from which an impact is expected
MISSED_BY = 0.025  # metres beyond its goal at which there was nothing to meet
PATIENCE = 6.0  # seconds for any one move
SEALING = 0.3  # seconds in which a cup that has met its object must seal
DOWN = np.array([0.0, 0.0, -1.0])


class GivingUp(Exception):
    """The job cannot go on. The arms stay where they are."""


@dataclass(frozen=True)
class _Steered:
    """A learned flow for the tip's place, and a designed one for its turn."""

    flow: LearnedFlow

    def __call__(self, offset: Array) -> Array:
        velocity = self.flow(offset[:3])
        velocity /= max(np.linalg.norm(velocity) / TRANSIT.speed, 1.0)
        return np.concatenate([velocity, TRANSIT(offset[3:])])


class JobController(Controller):
    """Torques are worked out in every tick, and the QP's reference every 5 ms."""

    def __init__(self, scenario: Scenario, signals: dict[str, ArmSignals]) -> None:
        super().__init__(scenario, signals)
        assert scenario.arm_controller is not None
        self.spec, self.world, self.time = scenario.arm_controller, scenario.world, 0.0
        self._tick = scenario.physics.tick
        self.period = max(round(PLANNING_PERIOD / self._tick), 1) * self._tick
        self.round_trip = self._tick + 2 * self.spec.delay
        self.arms = [
            DrivenArm(installed_arm(scenario, it), self.round_trip) for it in self.spec.working
        ]
        self.planner = Planner([arm.robot for arm in self.arms])
        self._belief, self._seen = Belief(scenario.world, scenario.tracker), dict[str, bytes]()
        self._learned = read_flows(self.spec.approach) if self.spec.approach else {}
        for name in self.spec.working if self.spec.approach else ():
            if name not in self._learned:
                raise InputError(f"has no motion for the arm {name}", self.spec.approach)
        self._script: Script | None = self.script()
        self._planned: float | None = None

    @abstractmethod
    def script(self) -> Script: ...

    def step(self, readings: Readings) -> Commands:
        self.time = readings.time
        for arm in self.arms:
            arm.read(self.time, readings.arms[arm.name])
        if self._planned is None:
            for arm in self.arms:
                arm.halt()
            self._planned = self.time
        self._planned = max(self._planned, self.time - MOST_STEPS_CAUGHT_UP * self.period)
        while self._planned < self.time + self._tick / 2:
            self._planned += self.period
            self._plan(readings.objects, self._planned)
        is_done = self._script is None
        return {arm.name: arm.command(self.time, self._tick, is_done) for arm in self.arms}

    def _plan(self, objects: dict[str, Array], until: float) -> None:
        fresh = {name: it for name, it in objects.items() if self._seen.get(name) != it.tobytes()}
        if fresh:
            self._seen |= {name: it.tobytes() for name, it in fresh.items()}
            rows = {name: pose_row_of(transform(it[:3], *it[3:])) for name, it in fresh.items()}
            self._belief.take_in(Sighting(self.time, rows, {}))
        try:
            if self._script is not None:
                next(self._script)
        except StopIteration:
            self._script = None
        except GivingUp as cause:
            print(f"tandem: the controller gives up at {self.time:g} s: {cause}", file=sys.stderr)
            self._script = None
            for arm in self.arms:
                arm.robot.aims, arm.expects_impact = (), False
        self.planner.step(self.period)
        for arm in self.arms:
            arm.planned(until)

    def until(
        self,
        holds: Callable[[], object],
        fault: str = "a move took too long",
        seconds: float = PATIENCE,
    ) -> Script:
        deadline = self.time + seconds
        while not holds():
            if self.time > deadline:
                raise GivingUp(fault)
            yield

    def wait(self, seconds: float) -> Script:
        end = self.time + seconds
        yield from self.until(lambda: self.time >= end, seconds=math.inf)

    def pose_of(self, name: str) -> Array | None:
        """As the tracker has shown it."""
        found = self._belief.locate(name, self.time)
        return found and found[0]

    def find(self, name: str) -> Script:
        yield from self.until(
            lambda: self.pose_of(name) is not None, f"the tracker has not seen {name}"
        )

    def face_of(self, name: str, direction: Array) -> tuple[Array, Array]:
        """The middle and the inward normal of the face that is met when moving in `direction`."""
        shape, pose = self.world.objects[name].shapes[0], self.pose_of(name)
        if pose is None:
            raise GivingUp(f"the tracker has lost {name}")
        frame = pose @ shape.pose.matrix()
        cosines = direction @ frame[:3, :3]
        axis = int(np.argmax(np.abs(cosines)))
        inwards = math.copysign(1, cosines[axis]) * frame[:3, axis]
        return frame[:3, 3] - shape.size[axis] / 2 * inwards, inwards

    def move(self, arm: DrivenArm, goal: Array, within: float, flow: Flow = TRANSIT) -> Script:
        """Ends while still under way, so that the next move blends in."""
        aim = TipFlow(goal, flow)
        arm.aim(aim)
        yield from self.until(lambda: np.linalg.norm(aim.offset(arm.robot)) < within)

    def go_home(self, arm: DrivenArm) -> Script:
        aim = JointFlow(arm.arm.chain.rest, JOINT_TRANSIT)
        arm.aim(aim)
        yield from self.until(lambda: np.linalg.norm(aim.offset(arm.robot)) < 0.01)

    def meet(
        self,
        arm: DrivenArm,
        goal: Callable[[], Array],
        velocity: Array,
        run_up: float,
        doubt: float = 0.004,
    ) -> Script:
        """Moves the tip through a goal at `velocity`, and halts at the contact that is there.

        The contact may come `doubt` metres early.
        """
        direction = velocity / np.linalg.norm(velocity)
        final = np.r_[CREEP * direction if self.spec.gentle else velocity, 0, 0, 0]
        flow: Flow = Arrival(final, run_up, 0.008, doubt, TRANSIT)
        if arm.name in self._learned:
            flow = _Steered(self._learned.pop(arm.name))
        aim, limits = TipFlow(goal(), flow), ImpactLimits(direction, self.spec.bounds)
        arm.aim(aim)
        enough = TOUCH if self.spec.gentle else BLOCKED
        calm, was_sealed, deadline = 0.0, arm.is_sealed, self.time + PATIENCE
        while True:
            aim.goal = goal()
            offset = aim.offset(arm.robot)
            distance, against = np.linalg.norm(offset), -direction @ arm.monitor.force()
            if distance < EXPECTED_WITHIN + doubt and not arm.expects_impact:
                arm.expects_impact, arm.impact, calm = True, None, against
            if distance < run_up + 3 * EXPECTED_WITHIN and limits not in arm.robot.aims:
                arm.robot.aims = [*arm.robot.aims, limits]
            if arm.expects_impact and (
                arm.impact or against > calm + enough or arm.is_sealed > was_sealed
            ):
                arm.halt()
                return
            has_missed = arm.expects_impact and offset[:3] @ direction > MISSED_BY
            if has_missed or self.time > deadline:
                fault = "met nothing at" if has_missed else "cannot get to"
                raise GivingUp(f"{arm.name} {fault} {aim.goal[:3, 3].round(2).tolist()}")
            yield

    def pick(self, arm: DrivenArm, name: str, speed: float) -> Generator[None, None, Array]:
        """By suction, from above. Returns the object's 4x4 pose in the tip's frame."""
        yield from self.find(name)

        def on_top() -> Array:
            return facing(*self.face_of(name, DOWN), arm.arm.rest_tip)

        arm.suction_until = math.inf
        yield from self.meet(arm, on_top, speed * DOWN, 0.03)
        # The bellows are pressed in now, and will come back out.
        tip, pose, inertia = arm.tip(), self.pose_of(name), part_inertia(self.world.objects[name])
        tip[:3, 3] += ((on_top()[:3, 3] - tip[:3, 3]) @ DOWN) * DOWN
        assert pose is not None and inertia is not None and arm.arm.spec.suction is not None
        held: Array = np.linalg.inv(tip) @ pose
        yield from self.until(lambda: arm.is_sealed, f"the cup does not seal on {name}", SEALING)
        yield from self.wait(arm.arm.spec.suction.grip_time)
        arm.carry(inertia.moved(held))
        return held

    def let_go(self, arm: DrivenArm) -> Script:
        arm.suction_until = self.time
        arm.carry()
        yield from self.until(lambda: not arm.is_sealed)


def facing(point: Array, direction: Array, like: Array) -> Array:
    """The pose at `point` whose z is `direction`, and which is otherwise nearest to `like`."""
    pose, along = transform(point), like[:3, int(abs(like[:3, 0] @ direction) > 0.9)]
    across = along - (along @ direction) * direction
    x, y, z = (across / np.linalg.norm(across)).tolist()
    a, b, c = direction.tolist()
    pose[:3, :3] = [[x, b * z - c * y, a], [y, c * x - a * z, b], [z, a * y - b * x, c]]
    return pose


def shifted(pose: Array, shift: Array) -> Array:
    return np.asarray(transform(shift) @ pose)
