"""Turning the head, and a little the chest, towards a point."""

import math

import numpy as np

from tandem_core.frames import Array
from tandem_human.body import joints, skeleton
from tandem_human.handling.hands import EYES
from tandem_human.handling.movement import Movement, Timing
from tandem_human.ik import solver
from tandem_human.ik.problem import Aim, standing_in
from tandem_human.motion.key_poses import ease

_TURNING = joints.by_name(
    {
        "skull_twist": 0.3,
        "skull_flexion": 0.3,
        "skull_side": 2.0,
        "t10_twist": 0.7,
        "t10_flexion": 1.2,
    },
    default=1e3,
)
_SECONDS = 0.6


def glance(posture: Array, point: Array, timing: Timing) -> tuple[Movement, float]:
    """From any posture, and the radians by which the face then still misses the point."""
    eyes = Aim(skeleton.SKULL, EYES, np.eye(4))
    setting = standing_in(posture)
    setting = setting._replace(
        probes=setting.probes[:0], masses=setting.masses[:0], reluctance=_TURNING
    )
    end, towards = posture, np.zeros(3)
    # The eyes move as the head turns.
    for _ in range(3):
        towards = point - eyes.frames(end[None])[0, :3, 3]
        towards /= np.linalg.norm(towards) + 1e-9
        end = solver.solve(
            posture, np.array([[skeleton.SKULL, 1, 0, 0, 0, *towards, 5.0]]), setting
        )
    end = np.where(_TURNING < 1e3, end, posture)
    shares = ease(np.linspace(0, 1, round(_SECONDS / timing.pace / timing.dt) + 1))
    off = math.acos(np.clip(eyes.frames(end[None])[0, :3, 0] @ towards, -1, 1))
    return Movement(posture + shares[:, None] * (end - posture)), off
