"""Turning a screw: samples of the `screw` primitive, one after another, with the tip held on it."""

from dataclasses import replace

import numpy as np

from tandem_core.frames import Array, transform
from tandem_human.body import joints
from tandem_human.handling.fitting import Fit, as_right_hand, thing_pose
from tandem_human.handling.movement import Movement, Timing, rows_at
from tandem_human.handling.primitive import Primitive
from tandem_human.handling.settling import settled
from tandem_human.handling.things import Thing

# Shares of the learned turn that are tried, as room and the wrist allow.
_SIZES = (0.8, 0.55, 0.3, 0.1)


def one_turn(
    primitive: Primitive, fit: Fit, tool: Thing | None, timing: Timing, random: np.random.Generator
) -> Movement:
    """It starts and ends in the fit's posture."""
    changes, seconds = primitive.curves(primitive.draw(random, 1)[0][0])
    clock = np.linspace(0, seconds[-1], round(seconds[-1] / timing.pace / timing.dt) + 3)
    changes = rows_at(changes, np.interp(clock, seconds, np.arange(len(seconds))))
    changes = as_right_hand(changes - np.linspace(changes[0], changes[-1], len(clock)), fit.sides)
    (aim,) = fit.option.aims
    on_screw = aim.frames(fit.posture[None])[0]
    # The tip turns about the screw as far as the learned forearm does.
    rolls = changes[:, joints.INDEX[f"{joints.SIDES[fit.sides[0]][0]}_supination"]]
    rolls = rolls * (1 if fit.sides[0] == joints.RIGHT else -1)

    def with_tool(postures: Array) -> Movement:
        if tool is None:
            return Movement(postures)
        return Movement(postures, np.array([thing_pose(fit.option, each) for each in postures]))

    for size in _SIZES:
        poses = on_screw @ np.array([transform((0, 0, 0), roll=size * roll) for roll in rolls])
        held = replace(aim, pose=poses, axes=(0, 2))
        rough = Movement(np.clip(fit.posture + size * changes, joints.LOW, joints.HIGH))
        if isinstance(found := settled(fit.place, rough, [held], tool, timing, True), Movement):
            turn = with_tool(found.postures)
            if tool is None or turn.thing_poses is None:
                return turn
            if fit.place.thing_obstruction(tool, turn.thing_poses) is None:
                return turn
    return with_tool(np.tile(fit.posture, (len(clock), 1)))
