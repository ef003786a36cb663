"""The controller that throws an object onto a conveyor."""

import numpy as np

from tandem_core.frames import transform
from tandem_core.random_streams import random_stream
from tandem_core.scenario import Scenario
from tandem_core.signals import ArmSignals
from tandem_geometry.arms.sphere_cover import cover
from tandem_geometry.solids import Solid, top_point
from tandem_manipulation.impacts.aims import JointFlow
from tandem_manipulation.impacts.flows import Arrival
from tandem_manipulation.impacts.job import (
    DOWN,
    JOINT_TRANSIT,
    GivingUp,
    JobController,
    Script,
    shifted,
)
from tandem_manipulation.impacts.throw import RUN_UP, Throw, plan_throw

CLEAR = 0.05  # metres by which the object is lifted straight up
LETS_GO = 0.9  # the share of its release time after which a cup drops a usual load
FOLLOW_THROUGH = 0.01  # seconds


class TossController(JobController):
    """The throw is planned before the run, as the cup always takes the object by its middle."""

    def __init__(self, scenario: Scenario, signals: dict[str, ArmSignals]) -> None:
        super().__init__(scenario, signals)
        assert self.spec.toss is not None
        self._job, (self._arm,) = self.spec.toss, self.arms
        self._size = self.world.objects[self._job.object].shapes[0].size
        self._target = top_point(self.world, self._job.onto, self._job.target)
        self._throw = None if self.spec.gentle else self._plan_throw()

    def _plan_throw(self) -> Throw | None:
        robot, hanging = self._arm.robot, transform((0, 0, self._size[2] / 2))
        chain = robot.chain.loaded(cover([Solid("box", self._size, hanging)]))
        # It lands on whichever corner is lowest.
        target = self._target - DOWN * np.linalg.norm(self._size) / 3
        random = random_stream(0, "throw")
        return plan_throw(chain, robot.speeds, robot.obstacles, hanging[:3, 3], target, random)

    def script(self) -> Script:
        arm = self._arm
        if not (self.spec.gentle or self._throw):
            raise GivingUp(f"no throw of {arm.name} reaches the target")
        held = yield from self.pick(arm, self._job.object, self._job.speed)
        yield from self.move(arm, shifted(arm.tip(), -3 * CLEAR * DOWN), 2 * CLEAR)
        if self._throw is None:
            goal = arm.tip()
            goal[:3, 3] = self._target - DOWN * self._size[2] / 2 - goal[:3, :3] @ held[:3, 3]
            yield from self.meet(arm, lambda: goal, DOWN, 2 * CLEAR)
            yield from self.let_go(arm)
            yield from self.move(arm, shifted(goal, -2 * CLEAR * DOWN), CLEAR)
        else:
            yield from self._swing(self._throw)
        yield from self.go_home(arm)

    def _swing(self, throw: Throw) -> Script:
        arm, velocity = self._arm, throw.velocities / self._arm.robot.speeds
        run_up = RUN_UP * float(np.linalg.norm(velocity))
        arm.aim(JointFlow(throw.positions, Arrival(velocity, run_up, 0.02, run_up, JOINT_TRANSIT)))
        assert arm.arm.spec.suction is not None
        lead = LETS_GO * arm.arm.spec.suction.release_time + self.round_trip

        def seconds_left() -> float:
            ahead = (throw.positions - arm.positions) / arm.robot.speeds
            is_swinging = np.linalg.norm(arm.velocities / arm.robot.speeds - velocity) < 0.3
            return float(ahead @ velocity / (velocity @ velocity)) if is_swinging else np.inf

        yield from self.until(lambda: seconds_left() < lead + 2 * self.period)
        arm.suction_until = self.time + seconds_left() - lead
        yield from self.wait(seconds_left())
        arm.carry()
        yield from self.wait(FOLLOW_THROUGH)
