"""Places from which a person might work on something."""

import math
from collections.abc import Callable, Iterator
from dataclasses import astuple, replace

import numpy as np

from tandem_core.frames import Array, Pose2, wrap_angle
from tandem_human.body import joints
from tandem_human.handling.fitting import search
from tandem_human.handling.goals import Goal, Sides
from tandem_human.handling.sample_index import index_of
from tandem_human.handling.workplace import Workplace
from tandem_human.ik import shapes
from tandem_human.motion.model import MotionModel
from tandem_human.motion.walker import standing_posture

# Metres of walking to each row of x, y and yaw; infinite where one cannot stand.
WalkingCosts = Callable[[Array], Array]

# In units of strain: a metre of walking, any step at all, the left hand, and no room for the arm.
_PER_METRE, _STEPPING, _LEFT_HAND, _CRAMPED = 0.06, 0.15, 0.25, 3.0
# And one hand for what would rather be held with two.
_ONE_OF_TWO = 2.0
# Metres of a sample's misfit that count as a strain of 1.
_MISFIT = 0.08
# Metres of air that a body needs to walk into a place, swaying as it does.
AIR = 0.045
_WITHIN_REACH = 1.2
# Metres ahead of the ankles at which the work is, and out to the side of the working hand.
_USUAL = ((0.12, 0.28, 0.38, 0.48, 0.6, 0.74), (0.13,), 12)
_WIDER = ((0.0, 0.2, 0.33, 0.43, 0.54, 0.67, 0.8, 0.92), (-0.12, 0.15, 0.4, 0.62), 24)
# Where a forearm passes on its way up: between these heights, out to the side, and ahead.
_ELBOW, _HEAD, _ARM, _SWING = 1.08, 1.65, 0.18, (0.15, 0.22, 0.29, 0.36)


def ranked_places(
    model: MotionModel, goal: Goal, here: Workplace, walking: WalkingCosts, wide: bool
) -> Iterator[tuple[float, Workplace, Sides]]:
    """Each with the cost of getting there, those that the index finds best first."""
    rows = [_ranks(model, goal, here, walking, wide, sides) for sides in goal.hands]
    hands = [sides for sides, own in zip(goal.hands, rows, strict=True) for _ in own]
    table = np.vstack(rows)
    arms = {side: angles for hold in here.holds for side, angles in hold.arms.items()}
    rest = joints.with_arms(standing_posture(model.idle), arms)
    seen: set[tuple[object, ...]] = set()
    for row in np.argsort(table[:, 0], kind="stable"):
        (_, cost, x, y, yaw), sides = table[row].tolist(), hands[row]
        if Pose2(x, y, yaw) == here.where:
            yield cost, here, sides
        elif (cell := (round(x / 0.07), round(y / 0.07), round(yaw / 0.5), sides)) not in seen:
            place = replace(here, where=Pose2(x, y, wrap_angle(yaw)), rest=rest)
            if place.crowding(AIR) is None:
                seen.add(cell)
                yield cost, place, sides


def _ranks(
    model: MotionModel, goal: Goal, here: Workplace, walking: WalkingCosts, wide: bool, sides: Sides
) -> Array:
    """Rows of rank, cost, x, y and yaw."""
    stances = _stances_round(goal.pose, sides, wide)
    costs = _PER_METRE * walking(stances) + _STEPPING
    free = (costs < np.inf) & (
        np.linalg.norm(stances[:, :2] - goal.pose[:2, 3], axis=1) > goal.berth
    )
    stances, costs = stances[free], costs[free]
    if math.dist(here.where.xy, goal.pose[:2, 3]) < _WITHIN_REACH:
        stances, costs = np.vstack([stances, astuple(here.where)]), np.r_[costs, 0]
    costs += _LEFT_HAND * (sides == (joints.LEFT,))
    costs += _ONE_OF_TWO * (len(sides) < max(map(len, goal.hands)))
    costs += _CRAMPED * _cramp(stances, goal.pose[2, 3], sides, here.world.rows)
    index = index_of(model, goal.primitive(sides))
    misfits = search(index, _seen_from(stances, goal.pose), sides, goal.is_grip_frame)[1]
    return np.column_stack([costs + (misfits / _MISFIT) ** 2, costs, stances])


def _stances_round(target: Array, sides: Sides, wide: bool) -> Array:
    """Rows of x, y and yaw. Some face along the axes of the 4x4 `target`."""
    aheads, asides, count = _WIDER if wide else _USUAL
    outwards = (joints.LEFT in sides) - (joints.RIGHT in sides)
    yaws = Pose2.from_matrix(target).yaw + np.arange(count) * math.tau / count
    sideways = np.unique(np.multiply(asides, outwards))
    ahead, aside, yaw = (grid.ravel() for grid in np.meshgrid(aheads, sideways, yaws))
    x = target[0, 3] - ahead * np.cos(yaw) + aside * np.sin(yaw)
    y = target[1, 3] - ahead * np.sin(yaw) - aside * np.cos(yaw)
    return np.column_stack([x, y, yaw])


def _cramp(stances: Array, height: float, sides: Sides, solids: Array) -> Array:
    """From 0 to 1, how much is in the way of forearms that swing up to this height."""
    heights = np.arange(_ELBOW, min(height, _HEAD), 0.08)
    if not (len(heights) and len(solids) and len(stances)):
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


def _seen_from(stances: Array, target: Array) -> Array:
    """A 4x4 pose in the frame of each stance."""
    cos, sin = np.cos(stances[:, 2, None]), np.sin(stances[:, 2, None])
    poses = np.tile(target, (len(stances), 1, 1))
    poses[:, :2, 3] -= stances[:, :2]
    poses[:, 0], poses[:, 1] = (
        cos * poses[:, 0] + sin * poses[:, 1],
        cos * poses[:, 1] - sin * poses[:, 0],
    )
    return poses
