"""The controller that packs boxes into a tote by pushing each against what is there."""

import numpy as np

from tandem_core.frames import Array, transform
from tandem_geometry.packing import slots_of
from tandem_geometry.solids import part_solids
from tandem_manipulation.impacts.aims import TipFlow
from tandem_manipulation.impacts.driven_arm import DrivenArm
from tandem_manipulation.impacts.flows import Arrival
from tandem_manipulation.impacts.job import CREEP, DOWN, TRANSIT, JobController, Script, shifted

HOVER = 0.008  # metres above the tote's floor at which an item slides into place
OVER = 0.025  # metres by which it clears the tote's rim
ROOM = 0.013  # metres from its place at which it is lowered, if there is that much
BENT = 0.0006  # metres by which the cup has given when a slow contact is felt
CLEARANCE = 0.0009  # metres by which an item backs off from a contact, so as not to rub
PUSHES = 3
SETTLING = 0.06  # seconds from one contact to the next push
TOTE_DOUBT = 0.006  # metres by which the tote may stand elsewhere, until it has been felt


class BoxingController(JobController):
    """The first item finds the tote's corner, and the others are aimed from there."""

    def script(self) -> Script:
        job, (arm,) = self.spec.box, self.arms
        assert job is not None
        tote = self.world.objects[job.into]
        frame, doubt = tote.pose.matrix(), TOTE_DOUBT
        rim = max(solid.top for solid in part_solids(tote, np.eye(4)))
        for name, slot in zip(job.items, slots_of(self.world, job), strict=True):
            held = yield from self.pick(arm, name, job.speed)
            place = _turned_least(frame @ transform(slot.centre), arm.tip() @ held)
            goal = place @ np.linalg.inv(held)
            clearance = rim + OVER
            raised = shifted(arm.tip(), DOWN * (arm.tip()[2, 3] - goal[2, 3] - clearance))
            yield from self.move(arm, raised, OVER)
            room = np.minimum(slot.room / 2, ROOM)
            entry = shifted(goal, frame[:3, :3] @ np.r_[room, HOVER])
            descent = Arrival(np.r_[CREEP * DOWN, 0, 0, 0], clearance, 0.006, 0.0, TRANSIT)
            yield from self.move(arm, entry, 0.001, descent)
            for axis, way in enumerate((*room, HOVER)):
                yield from self._push(arm, -frame[:3, axis], way, doubt if axis < 2 else 0.002)
            if doubt == TOTE_DOUBT:
                frame[:2, 3] += (arm.tip() - goal)[:2, 3]
                doubt /= 2
            yield from self.let_go(arm)
            yield from self.move(arm, shifted(arm.tip(), -2 * rim * DOWN), 1.3 * rim)
        yield from self.go_home(arm)

    def _push(self, arm: DrivenArm, direction: Array, way: float, doubt: float) -> Script:
        """Until the item meets something. Much too early, it has only grazed a neighbour."""
        assert self.spec.box is not None
        speed, against = self.spec.box.speed, shifted(arm.robot.tip, way * direction)
        for _ in range(PUSHES):
            yield from self.meet(arm, against.copy, speed * direction, way, doubt)
            bent = speed * (self.time - arm.impact.time) if arm.impact else BENT
            way = float((against - arm.robot.tip)[:3, 3] @ direction) + bent
            arm.aim(TipFlow(shifted(arm.robot.tip, -(bent + CLEARANCE) * direction), TRANSIT))
            yield from self.wait(SETTLING)
            if way < doubt + CLEARANCE:
                return


def _turned_least(place: Array, now: Array) -> Array:
    """A box fits as well after half a turn."""
    return place if place[:3, 0] @ now[:3, 0] >= 0 else place @ transform((0, 0, 0), yaw=np.pi)
