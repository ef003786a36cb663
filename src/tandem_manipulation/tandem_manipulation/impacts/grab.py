"""The controller that has two arms meet a box at speed and lift it."""

from itertools import zip_longest

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.inertia import Inertia
from tandem_manipulation.impacts.aims import TIP_ACCELERATION
from tandem_manipulation.impacts.driven_arm import DrivenArm
from tandem_manipulation.impacts.job import DOWN, JobController, Script, facing, shifted
from tandem_manipulation.planning.hard import RigidRelation

STEADY = 0.015  # metres that each pad covers at its final speed
# The share of the way to the box's top. It then hangs steadily, and the wrists clear the table.
ABOVE_MIDDLE = 0.25
SQUEEZING = 0.05  # seconds in which the squeeze builds up


class GrabController(JobController):
    """The arms set off together from the same distance, so neither pushes the box away."""

    def script(self) -> Script:
        job, (first, second) = self.spec.grab, self.arms
        assert job is not None
        yield from self.find(job.object)
        across = second.tip()[:3, 3] - first.tip()[:3, 3]
        sides = ((first, across), (second, -across))
        run_up = job.speed**2 / TIP_ACCELERATION + STEADY
        yield from _together(*(self._line_up(arm, way, run_up) for arm, way in sides))
        yield from _together(*(self._strike(arm, way, run_up) for arm, way in sides))
        offset = np.linalg.inv(first.robot.tip) @ second.robot.tip
        self.planner.relations.append(RigidRelation(first.robot, second.robot, offset))
        share = (self.world.objects[job.object].mass or 0.0) / 2
        for arm in self.arms:
            arm.carry(Inertia(share, np.zeros(3), np.zeros((3, 3))))
        tops = [shifted(arm.robot.tip, -job.lift * DOWN) for arm in self.arms]
        yield from _together(
            *(self.move(arm, top, 0.003) for arm, top in zip(self.arms, tops, strict=True))
        )

    def _on_face(self, arm: DrivenArm, way: Array) -> Array:
        assert self.spec.grab is not None
        name = self.spec.grab.object
        middle, inwards = self.face_of(name, way)
        rise = ABOVE_MIDDLE * (self.face_of(name, DOWN)[0][2] - middle[2])
        return facing(middle - rise * DOWN, inwards, arm.arm.rest_tip)

    def _line_up(self, arm: DrivenArm, way: Array, run_up: float) -> Script:
        goal = self._on_face(arm, way)
        yield from self.move(arm, shifted(goal, -run_up * goal[:3, 2]), 0.005)

    def _strike(self, arm: DrivenArm, way: Array, run_up: float) -> Script:
        job, goal = self.spec.grab, self._on_face(arm, way)
        assert job is not None
        yield from self.meet(arm, goal.copy, job.speed * goal[:3, 2], run_up)
        steps = max(round(SQUEEZING / self.period), 1)
        for step in range(1, steps + 1):
            arm.push = job.squeeze * step / steps * goal[:3, 2]
            yield


def _together(*scripts: Script) -> Script:
    for _ in zip_longest(*scripts):
        yield
