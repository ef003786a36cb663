"""Drives the objects that move by themselves: conveyors, and those that travel."""

import numpy as np

from tandem_core.frames import Array, pose_row_of
from tandem_core.scenario.world import Belt as BeltSpec
from tandem_geometry.travel import Timetable
from tandem_geometry.turns import ways
from tandem_sim.physics import BELT_JOINT, Physics
from tandem_sim.scene import Body

JUMP = 0.25  # metres in a tick, beyond its speed, at which a traveller is starting over


class Belt:
    """The belt slides under its loads, and is put back each tick without them."""

    def __init__(self, name: str, spec: BeltSpec, physics: Physics) -> None:
        self._name, self._spec, self._physics, self._now = name, spec, physics, 0.0

    def prepare(self, now: float) -> None:
        self._now = now
        self._physics.reset_joint(self._name, BELT_JOINT)

    def servo(self) -> None:
        self._physics.drive_joint(self._name, BELT_JOINT, self._spec.speed_at(self._now))


class Traveller:
    """Moves by velocity, so that it pushes what it meets."""

    def __init__(self, body: Body, timetable: Timetable, physics: Physics) -> None:
        self.name, self._timetable, self._physics = body.name, timetable, physics
        self._target = pose_row_of(body.pose)

    def drive(self, pose: Array, due: float, tick: float) -> None:
        before, self._target[:3] = self._target[:3].copy(), self._timetable.at(due)
        if np.linalg.norm(self._target[:3] - before) > JUMP + self._timetable.speed * tick:
            self._physics.place(self.name, self._target)
            self._physics.drive_link(self.name, [0.0] * 6)
        else:
            self._physics.drive_link(
                self.name, (ways(pose[None], self._target[None])[0] / tick).tolist()
            )
