"""Where a hand grips, and the posture from which all handling starts."""

import math

import numpy as np

from tandem_core.frames import Array, transform
from tandem_human.body import joints, skeleton
from tandem_human.ik.problem import Aim

# The grip frame of each hand, in the hand's segment: just off the middle of the palm, with x along
# the fingers and z along the thumb. Unturned in the world, it is a hand held out to be shaken.
GRIPS = tuple(transform((0, palm, -0.09), pitch=np.pi / 2) for palm in (-0.04, 0.04))
# The axis of a grip frame that is normal to the palm.
PALM = 1
# Metres from the grip to the fingertips, along the fingers.
FINGERTIPS = 0.095
_MIRROR = np.diag([1.0, -1.0, 1.0, 1.0])

# How much each number of a posture tires, as it leaves the standing one.
_STRAIN = joints.by_name(
    {"z": 3.0, "pelvis_twist": 2.5, "pelvis_flexion": 2.0, "pelvis_side": 5.0}
    | {"l5_twist": 3.5, "l5_flexion": 2.2, "l5_side": 5.0}
    | {"t10_twist": 3.0, "t10_flexion": 2.2, "t10_side": 4.0}
    | {"skull_twist": 1.5, "skull_flexion": 0.7, "skull_side": 1.5}
    | {"shoulder_flexion": 0.6, "shoulder_abduction": 0.9, "shoulder_rotation": 0.4}
    | {"elbow_flexion": 0.3, "supination": 0.3, "wrist_flexion": 0.8, "radial_deviation": 1.1}
)
_FLEXIONS = [joints.INDEX[f"{part}_flexion"] for part in ("pelvis", "l5", "t10")]
_UPRIGHT = joints.by_name({joints.NAMES[index]: -0.02 for index in _FLEXIONS}, -np.inf)
_KEPT = joints.by_name(
    {f"{part}_{way}": 0.5 for part in ("pelvis", "l5", "t10") for way in ("twist", "side")}
    | {f"skull_{way}": 0.2 for way in ("twist", "flexion", "side")},
    default=1.0,
)
EYES = transform((0.1, 0.0, 0.13))
# Radians by which the eyes turn before the head follows: sideways, up and down.
_EYES_ALONE = (0.3, 0.05, 0.5)


def grip_aim(side: int, pose: Array, axes: tuple[int, ...] = (0, 2)) -> Aim:
    return Aim(skeleton.HANDS[side], GRIPS[side], pose, axes)


def grip_frames(postures: Array, side: int) -> Array:
    return grip_aim(side, np.eye(4)).frames(postures)


def mirrored_frames(frames: Array) -> Array:
    """Grip frames of one hand as those of the other hand in the mirrored posture."""
    return np.asarray(_MIRROR @ frames @ _MIRROR)


def gaze_rows(posture: Array, point: Array) -> Array:
    """The aim that gently turns the head of about this posture towards a point."""
    x, y, z = point - Aim(skeleton.SKULL, EYES, np.eye(4)).frames(posture[None])[0, :3, 3]
    yaw, pitch = math.atan2(y, max(x, 0.3)), math.atan2(-z, math.hypot(x, y))
    yaw -= min(max(yaw, -_EYES_ALONE[0]), _EYES_ALONE[0])
    pitch -= min(max(pitch, -_EYES_ALONE[1]), _EYES_ALONE[2])
    towards = transform((0, 0, 0), 0, pitch, yaw)[:3, 0]
    return np.array([[skeleton.SKULL, 1, 0, 0, 0, *towards, 0.6]])


def eased(posture: Array, standing: Array, idle_sides: set[int]) -> Array:
    """A sample's posture without what nobody keeps up for nothing: a hollow back, a crooked neck,
    or an idle arm that does not hang."""
    posture = np.maximum(standing + _KEPT * (posture - standing), _UPRIGHT)
    lean = posture[_FLEXIONS].sum()
    for side in idle_sides:
        posture[joints.ARMS[side]] = standing[joints.ARMS[side]]
        posture[joints.ARMS[side].start] += 0.6 * lean
    return np.asarray(posture)


def strain(postures: Array, standing: Array) -> Array:
    """A smooth measure for choosing among postures; 0 for standing, about 1 for a long reach."""
    return np.asarray(((_STRAIN * (postures - standing)) ** 2).sum(-1))
