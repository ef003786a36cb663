"""Makes many movements from a few time-aligned takes, as curves of the same shape."""

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array, transform
from tandem_human.body import joints
from tandem_human.handling.graph import TWO_HANDED
from tandem_human.handling.hands import PALM, gaze_rows, grip_aim, grip_frames
from tandem_human.ik import solver
from tandem_human.ik.problem import Aim, aim_rows, standing_in

# Boxes of targets, in metres: ahead, to the left, and up.
_ANYWHERE = ((0.0, -0.65, 0.04), (0.85, 0.25, 2.0))
_BETWEEN_TWO = ((0.3, -0.35, 0.85), (0.7, 0.1, 1.45))
# The share of targets that ask for a hand orientation, and how far those stray, in radians.
_ORIENTED, _ORIENTATION_SPREAD = 0.6, 0.55
# What is kept of a take's last posture. The rest belongs to whatever else the subject was doing.
_KEPT = joints.by_name(
    {f"{part}_{way}": 0.3 for part in ("pelvis", "l5", "t10", "skull") for way in ("twist", "side")}
    | {"skull_flexion": 0.3, "shoulder_abduction": 0.5, "shoulder_rotation": 0.5},
    default=0.8,
)
_IDLE_ARM = 0.25


def reaching_elsewhere(
    name: str, takes: Array, standing: Array, count: int, random: np.random.Generator
) -> Array:
    """Takes that end near a drawn target, warped to end on it by whole-body inverse kinematics."""
    both = name in TWO_HANDED
    takes = np.array([_from_standing(take, standing, both) for take in takes])
    ends, setting = grip_frames(takes[:, -1, :-1], joints.RIGHT), standing_in(standing)
    curves: list[Array] = []
    for _ in range(20 * count):
        point = random.uniform(*(_BETWEEN_TWO if name in ("offer", "withdraw") else _ANYWHERE))
        misfit = np.abs(ends[:, 2, 3] - point[2]) / 0.12 - random.gumbel(size=len(takes))
        take = takes[misfit.argmin()]
        # The further the target is from the take's own, the less the take says about it.
        trust = np.exp(-(((ends[misfit.argmin(), 2, 3] - point[2]) / 0.45) ** 2))
        prior = standing + trust * (take[-1, :-1] - standing)
        aims = _box_aims(point, random) if both else [grip_aim(joints.RIGHT, transform(point), ())]
        end = solver.solve(prior, np.vstack([aim_rows(aims), gaze_rows(prior, point)]), setting)
        if not both and random.random() < _ORIENTED:
            pose = aims[0].frames(end[None])[0]
            turn = Rotation.from_rotvec(random.normal(0, _ORIENTATION_SPREAD, 3)).as_matrix()
            pose[:3, :3], pose[:3, 3] = pose[:3, :3] @ turn, point
            aims = [grip_aim(joints.RIGHT, pose)]
            end = solver.solve(prior, np.vstack([aim_rows(aims), gaze_rows(end, point)]), setting)
        if all(np.less(aim.error(end), (0.01, 0.1)).all() for aim in aims):
            curves.append(_warped(take, end, random))
        if len(curves) == count:
            break
    return np.array(curves or takes)


def turning_otherwise(takes: Array, count: int, random: np.random.Generator) -> Array:
    """Turns of a screwdriver as changes of posture that end where they began, in other sizes."""
    closing = np.linspace(takes[:, 0, :-1], takes[:, -1, :-1], takes.shape[1], axis=1)
    chosen = random.integers(len(takes), size=count)
    changes = (takes[..., :-1] - closing)[chosen] * random.uniform(0.6, 1.0, (count, 1, 1))
    changes[..., joints.LEGS] = 0
    return np.dstack([changes, takes[chosen, :, -1] + random.normal(0, 0.08, (count, 1))])


def _box_aims(middle: Array, random: np.random.Generator) -> list[Aim]:
    middle[1] = random.normal(0, 0.08)
    box, half_width = transform(middle, yaw=random.normal(0, 0.2)), random.uniform(0.06, 0.28)
    sides = ((joints.LEFT, half_width), (joints.RIGHT, -half_width))
    return [grip_aim(side, box @ transform((0, y, 0)), (PALM,)) for side, y in sides]


def _progress(postures: Array) -> Array:
    steps = np.linalg.norm(np.diff(grip_frames(postures, joints.RIGHT)[:, :3, 3], axis=0), axis=1)
    return np.asarray(np.r_[0, np.cumsum(steps + 1e-9)] / (steps + 1e-9).sum())[:, None]


def _from_standing(take: Array, standing: Array, both: bool) -> Array:
    postures, kept = take[:, :-1], _KEPT.copy()
    if not both:
        kept[joints.ARMS[joints.LEFT]] = _IDLE_ARM
    postures = postures + (1 - _progress(postures)) * (standing - postures[0])
    return np.column_stack([standing + kept * (postures - standing), take[:, -1]])


def _warped(take: Array, end: Array, random: np.random.Generator) -> Array:
    postures, progress = take[:, :-1], _progress(take[:, :-1])
    # What the take does beside going straight to its end counts by how far the new one goes.
    straight = postures[0] + progress * (postures[-1] - postures[0])
    far, own = (np.linalg.norm(each - postures[0]) + 1e-9 for each in (end, postures[-1]))
    warped = (
        postures[0] + progress * (end - postures[0]) + min(far / own, 1) * (postures - straight)
    )
    pace = take[:, -1] + np.clip(np.log(far / own) / 3, -0.3, 0.3) + random.normal(0, 0.06)
    return np.column_stack([warped, pace])
