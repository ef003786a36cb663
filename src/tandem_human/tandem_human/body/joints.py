"""A posture as 43 numbers: the root's position, then 40 joint angles, each with its limits.

Postures are those of the reference body, in metres and radians. An angle has the same meaning
and sign on both sides of the body.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose


@dataclass(frozen=True)
class Hinge:
    """One angle of a segment's joint, about an axis such as `-y`. Limits are in degrees."""

    name: str
    segment: str
    axis: str
    low: float
    high: float


def _spine(segment: str, twist: float, back: float, forward: float, side: float) -> list[Hinge]:
    return [
        Hinge(f"{segment}_twist", segment, "+z", -twist, twist),
        Hinge(f"{segment}_flexion", segment, "+y", -back, forward),
        Hinge(f"{segment}_side", segment, "+x", -side, side),
    ]


def _both_sides(*left: Hinge) -> list[Hinge]:
    def on(side: str, hinge: Hinge) -> Hinge:
        flipped = side == "r_" and hinge.axis[1] != "y"
        axis = {"+": "-", "-": "+"}[hinge.axis[0]] + hinge.axis[1] if flipped else hinge.axis
        return Hinge(side + hinge.name, side + hinge.segment, axis, hinge.low, hinge.high)

    return [on(side, hinge) for side in ("l_", "r_") for hinge in left]


# A segment's hinges turn it one after another. The pelvis turns against the floor.
HINGES = (
    *_spine("pelvis", 60, 20, 85, 25),
    *_spine("l5", 15, 15, 40, 17),
    *_spine("t10", 25, 12, 30, 17),
    *_spine("skull", 70, 55, 50, 35),
    *_both_sides(
        Hinge("shoulder_flexion", "upperarm", "-y", -55, 175),
        Hinge("shoulder_abduction", "upperarm", "+x", -35, 85),
        Hinge("shoulder_rotation", "upperarm", "+z", -70, 80),
        Hinge("elbow_flexion", "forearm", "-y", 0, 145),
        Hinge("supination", "forearm", "+z", -80, 80),
        Hinge("wrist_flexion", "hand", "-x", -65, 70),
        Hinge("radial_deviation", "hand", "-y", -30, 20),
    ),
    *_both_sides(
        Hinge("hip_flexion", "thigh", "-y", -35, 125),
        Hinge("hip_abduction", "thigh", "+x", -30, 45),
        Hinge("hip_rotation", "thigh", "+z", -45, 45),
        Hinge("knee_flexion", "calf", "+y", 0, 145),
        Hinge("ankle_twist", "hindfoot", "+z", -30, 30),
        Hinge("dorsiflexion", "hindfoot", "-y", -50, 38),
        Hinge("eversion", "hindfoot", "+x", -30, 30),
    ),
)
NAMES = ("x", "y", "z", *(hinge.name for hinge in HINGES))
INDEX = {name: index for index, name in enumerate(NAMES)}
SIZE = len(NAMES)
LOW = np.r_[[-np.inf] * 3, np.radians([hinge.low for hinge in HINGES])]
HIGH = np.r_[[np.inf] * 3, np.radians([hinge.high for hinge in HINGES])]

ROOT, TRUNK, NECK = slice(0, 3), slice(3, 12), slice(12, 15)
ARMS, LEGS = (slice(15, 22), slice(22, 29)), slice(29, 43)
# The pelvis and all above it.
UPPER = slice(3, 29)
LEFT, RIGHT = 0, 1
SIDES = ("left", "right")

HINGE_SEGMENTS = np.array([skeleton.INDEX[hinge.segment] for hinge in HINGES])
HINGE_AXES = np.array(["xyz".index(hinge.axis[1]) for hinge in HINGES])
HINGE_SIGNS = np.array([float(hinge.axis[0] + "1") for hinge in HINGES])
# Row s marks the hinges that move segment s.
MOVES = np.ascontiguousarray(skeleton.LINEAGE[:, HINGE_SEGMENTS] > 0)

_OPPOSITE = np.r_[0:15, 22:29, 15:22, 36:43, 29:36]
_MIRROR_SIGNS = np.r_[1, -1, 1, [-1, 1, -1] * 4, [1] * 28]
# The Euler axes of each segment. One that is no hinge, such as an elbow's x, is dropped.
_ORDERS = {"upperarm": "YXZ", "forearm": "YXZ", "hand": "XYZ", "thigh": "YXZ", "calf": "YXZ"}
_SEGMENT_ORDERS = np.array([_ORDERS.get(name[2:], "ZYX") for name in skeleton.SEGMENTS])
_COLUMNS = [
    _SEGMENT_ORDERS[segment].index("XYZ"[axis])
    for segment, axis in zip(HINGE_SEGMENTS, HINGE_AXES, strict=True)
]


def by_name(values: dict[str, float], default: float = 0.0) -> Array:
    """A number for each place of a posture. A name without `l_` or `r_` stands for both."""
    return np.array([values.get(name, values.get(name[2:], default)) for name in NAMES])


def mirrored(postures: Array) -> Array:
    """With left and right exchanged."""
    return np.asarray(postures[..., _OPPOSITE] * _MIRROR_SIGNS)


def with_arms(posture: Array, arms: dict[int, Array]) -> Array:
    """With these angles for the sides that `arms` has."""
    posture = posture.copy()
    for side, angles in arms.items():
        posture[ARMS[side]] = angles
    return posture


def posture_of(pose: BodyPose) -> Array:
    """The angles of a pose or a series, in the pose's own frame and not held to their limits."""
    local = pose.joint_turns()
    euler = np.empty((*local.shape[:-1], 3))
    for order in ("ZYX", "YXZ", "XYZ"):
        chosen = local[..., order == _SEGMENT_ORDERS, :]
        angles = Rotation.from_quat(chosen.reshape(-1, 4)).as_euler(order, suppress_warnings=True)
        euler[..., order == _SEGMENT_ORDERS, :] = angles.reshape(*chosen.shape[:-1], 3)
    angles = euler[..., HINGE_SEGMENTS, _COLUMNS] * HINGE_SIGNS
    return np.concatenate([pose.root / pose.scale, angles], axis=-1)


def fitted_posture(pose: BodyPose) -> Array:
    """The posture within limits that is nearest to a captured pose.

    Captured elbows bend about whatever axis the markers gave them, so the arms' angles come from
    where elbow and wrist are. Forearms and hands are left untwisted.
    """
    postures = posture_of(pose)
    to_chest = quaternions.inverse(pose.turns[..., [skeleton.CHEST], :])
    bones = quaternions.rotate(quaternions.multiply(to_chest, pose.turns), -quaternions.Z)
    for (upper, lower, _), angles, outwards in zip(skeleton.ARMS, ARMS, (1, -1), strict=True):
        arm, forearm = (bones[..., bone, :] * (1, outwards, 1) for bone in (upper, lower))
        # Flexion runs from -90 to 270 degrees, so that it does not jump overhead.
        flexion = (np.arctan2(arm[..., 0], -arm[..., 2]) + np.pi / 2) % (2 * np.pi) - np.pi / 2
        abduction = np.arcsin(np.clip(arm[..., 1], -1, 1))
        swing = quaternions.multiply(
            quaternions.about(quaternions.Y, -flexion), quaternions.about(quaternions.X, abduction)
        )
        ahead, out, up = np.moveaxis(quaternions.rotate(quaternions.inverse(swing), forearm), -1, 0)
        bend = np.arccos(np.clip(-up, -1, 1))
        # A straight arm does not show how it is rotated.
        rotation = np.arctan2(out, ahead + 0.3 * np.exp(-((bend / 0.3) ** 2)))
        postures[..., angles] = np.stack([flexion, abduction, rotation, bend, *[0 * bend] * 3], -1)
    return np.clip(postures, LOW, HIGH)
