"""Where a hand grips, and the posture from which all handling starts."""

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
    {"z": 3.0, "pelvis_twist": 1.5, "pelvis_flexion": 1.4, "pelvis_side": 3.0}
    | {"l5_twist": 2.0, "l5_flexion": 1.6, "l5_side": 2.5}
    | {"t10_twist": 1.5, "t10_flexion": 1.6, "t10_side": 2.5}
    | {"skull_twist": 0.5, "skull_flexion": 0.7, "skull_side": 0.7}
    | {"shoulder_flexion": 0.6, "shoulder_abduction": 0.9, "shoulder_rotation": 0.4}
    | {"elbow_flexion": 0.3, "supination": 0.3, "wrist_flexion": 0.8, "radial_deviation": 1.1}
)
EYES = transform((0.1, 0.0, 0.13))
# At work the eyes look this far below the head's x axis, and do much of the turning themselves.
_GAZE = EYES @ transform((0, 0, 0), pitch=0.25)


def grip_aim(side: int, pose: Array, axes: tuple[int, ...] = (0, 2)) -> Aim:
    return Aim(skeleton.HANDS[side], GRIPS[side], pose, axes)


def grip_frames(postures: Array, side: int) -> Array:
    return grip_aim(side, np.eye(4)).frames(postures)


def mirrored_frames(frames: Array) -> Array:
    """Grip frames of one hand as those of the other hand in the mirrored posture."""
    return np.asarray(_MIRROR @ frames @ _MIRROR)


def gaze_rows(posture: Array, point: Array, weight: float = 0.5) -> Array:
    """The aim that turns the head of about this posture towards a point."""
    eyes = Aim(skeleton.SKULL, _GAZE, np.eye(4)).frames(posture[None])[0, :3, 3]
    towards = (point - eyes) / (np.linalg.norm(point - eyes) + 1e-9)
    return np.array([[skeleton.SKULL, *_GAZE[:, 0], *towards, weight]])


def strain(postures: Array, standing: Array) -> Array:
    """A smooth measure for choosing among postures; 0 for standing, about 1 for a long reach."""
    return np.asarray(((_STRAIN * (postures - standing)) ** 2).sum(-1))
