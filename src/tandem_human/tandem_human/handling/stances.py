"""Places from which a person might work on something."""

import math

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_human.body import joints
from tandem_human.handling.goals import Sides
from tandem_human.ik import shapes

# Metres ahead of the ankles at which the work is, and out to the side of the working hand.
_USUAL = ((0.12, 0.28, 0.38, 0.48, 0.6, 0.74), (0.13,), 12)
_WIDER = ((0.0, 0.2, 0.33, 0.43, 0.54, 0.67, 0.8, 0.92), (-0.12, 0.15, 0.4, 0.62), 24)
# Where a forearm passes on its way up: between these heights, out to the side, and ahead.
_ELBOW, _HEAD, _ARM, _SWING = 1.08, 1.65, 0.18, (0.15, 0.22, 0.29, 0.36)


def stances_round(target: Array, sides: Sides, wide: bool) -> Array:
    """Rows of x, y and yaw. Some face along the axes of the 4x4 `target`."""
    aheads, asides, count = _WIDER if wide else _USUAL
    outwards = (joints.LEFT in sides) - (joints.RIGHT in sides)
    yaws = Pose2.from_matrix(target).yaw + np.arange(count) * math.tau / count
    sideways = np.unique(np.multiply(asides, outwards))
    ahead, aside, yaw = (grid.ravel() for grid in np.meshgrid(aheads, sideways, yaws))
    x = target[0, 3] - ahead * np.cos(yaw) + aside * np.sin(yaw)
    y = target[1, 3] - ahead * np.sin(yaw) - aside * np.cos(yaw)
    return np.column_stack([x, y, yaw])


def cramp(stances: Array, height: float, sides: Sides, solids: Array) -> Array:
    """From 0 to 1, how much is in the way of forearms that swing up to this height."""
    heights = np.arange(_ELBOW, min(height, _HEAD), 0.08)
    if not (len(heights) and len(solids)):
        return np.zeros(len(stances))
    solids = solids[shapes.distances_to(solids, np.r_[stances[:, :2].mean(0), _ELBOW][None]) < 1.3]
    ahead, aside, up = np.meshgrid(_SWING, [_ARM * (1 - 2 * side) for side in sides], heights)
    level = (ahead + 1j * aside).ravel() * np.exp(1j * stances[:, 2:]) + stances[:, :2] @ [
        [1],
        [1j],
    ]
    points = np.dstack([level.real, level.imag, np.broadcast_to(up.ravel(), level.shape)])
    hit = (shapes.distances(solids, points.reshape(-1, 3)) < 0.05).any(0)
    return np.asarray(hit.reshape(len(stances), *up.shape).any(axis=(1, 3)).mean(1))


def seen_from(stances: Array, target: Array) -> Array:
    """A 4x4 pose in the frame of each stance."""
    cos, sin = np.cos(stances[:, 2, None]), np.sin(stances[:, 2, None])
    poses = np.tile(target, (len(stances), 1, 1))
    poses[:, :2, 3] -= stances[:, :2]
    poses[:, 0], poses[:, 1] = (
        cos * poses[:, 0] + sin * poses[:, 1],
        cos * poses[:, 1] - sin * poses[:, 0],
    )
    return poses
