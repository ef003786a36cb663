"""Turning a screw: samples of the `screw` primitive, one after another, with the tip held on it."""

import numpy as np

from tandem_human.body import joints
from tandem_human.handling.fitting import Fit, as_right_hand, thing_pose
from tandem_human.handling.movement import Movement, Timing, rows_at
from tandem_human.handling.primitive import Primitive
from tandem_human.handling.settling import settled
from tandem_human.handling.things import Thing

# Shares of the learned turn that are tried, as room and the wrist allow.
_SIZES = (1.0, 0.6, 0.3, 0.1)


def one_turn(
    primitive: Primitive, fit: Fit, tool: Thing | None, timing: Timing, random: np.random.Generator
) -> Movement:
    """It starts and ends in the fit's posture."""
    changes, seconds = primitive.curves(primitive.draw(random, 1)[0][0])
    clock = np.linspace(0, seconds[-1], round(seconds[-1] / timing.pace / timing.dt) + 3)
    changes = rows_at(changes, np.interp(clock, seconds, np.arange(len(seconds))))
    changes = as_right_hand(changes - np.linspace(changes[0], changes[-1], len(clock)), fit.sides)
    (aim,) = fit.option.aims
    held = aim.at(np.tile(aim.frames(fit.posture[None]), (len(clock), 1, 1)))

    def with_tool(postures: np.ndarray) -> Movement:
        poses = tool and np.array([thing_pose(fit.option, posture) for posture in postures])
        return Movement(postures, poses)

    for size in _SIZES:
        rough = Movement(np.clip(fit.posture + size * changes, joints.LOW, joints.HIGH))
        if isinstance(found := settled(fit.place, rough, [held], tool, timing, True), Movement):
            turn = with_tool(found.postures)
            if tool is None or turn.thing_poses is None:
                return turn
            if fit.place.thing_obstruction(tool, turn.thing_poses) is None:
                return turn
    return with_tool(np.tile(fit.posture, (len(clock), 1)))
