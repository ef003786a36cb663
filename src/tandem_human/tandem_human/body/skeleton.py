"""The 16 rigid segments of a body, under H-Anim's joint and segment names.

A segment's frame sits at its joint. With no joint turned the person stands upright with hanging
arms, and every frame has x forward, y left and z up. Lengths are those of a person of
`REFERENCE_HEIGHT`; everything scales with height.
"""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.figure import Capsule

Vector = tuple[float, float, float]

REFERENCE_HEIGHT = 1.7
REFERENCE_MASS = 68.0
THIGH, CALF, ANKLE_HEIGHT = 0.425, 0.385, 0.073
UPPER_ARM, FOREARM = 0.275, 0.245
HIP_HEIGHT = THIGH + CALF + ANKLE_HEIGHT
# A shoe rolls over the floor on two balls: this far ahead of the ankle, and this far below it.
HEEL, TOE, SOLE_DEPTH = -0.03, 0.175, 0.035
SOLE_RADIUS = ANKLE_HEIGHT - SOLE_DEPTH


@dataclass(frozen=True)
class Bone:
    """A segment, the joint that moves it, and that joint's place in the parent segment."""

    segment: str
    joint: str
    parent: str | None
    offset: Vector
    mass_share: float
    capsules: tuple[Capsule, ...]


def _across(x: float, half_width: float, z: float, radius: float) -> Capsule:
    return Capsule((x, -half_width, z), (x, half_width, z), radius)


def _along(top: float, bottom: float, radius: float, x: float = 0.0) -> tuple[Capsule]:
    return (Capsule((x, 0.0, top), (x, 0.0, bottom), radius),)


def _on_the_right(bone: Bone) -> Bone:
    def name(left: str) -> str:
        return "r_" + left[2:] if left.startswith("l_") else left

    x, y, z = bone.offset
    parent = name(bone.parent or "")
    return Bone(
        name(bone.segment), name(bone.joint), parent, (x, -y, z), bone.mass_share, bone.capsules
    )


_CHEST = (_across(0.03, 0.05, 0.07, 0.105), _across(0.015, 0.085, 0.19, 0.09))
_HEAD = (Capsule((0.06, 0.0, 0.075), (0.045, 0.0, 0.155), 0.085),)
_FOOT = (Capsule((HEEL, 0.0, -SOLE_DEPTH), (TOE, 0.0, -SOLE_DEPTH), SOLE_RADIUS - 0.002),)
_TRUNK = (
    Bone("pelvis", "humanoid_root", None, (0, 0, 0), 0.142, (_across(0.0, 0.075, 0.01, 0.1),)),
    Bone("l5", "vl5", "pelvis", (0.0, 0, 0.107), 0.139, (_across(0.025, 0.04, 0.05, 0.095),)),
    Bone("t10", "vt10", "l5", (0.01, 0, 0.14), 0.216, _CHEST),
    Bone("skull", "skullbase", "t10", (-0.01, 0, 0.325), 0.081, _HEAD),
)
_LEFT = (
    Bone("l_upperarm", "l_shoulder", "t10", (0, 0.178, 0.235), 0.028, _along(0, -0.26, 0.045)),
    Bone("l_forearm", "l_elbow", "l_upperarm", (0, 0, -UPPER_ARM), 0.016, _along(0, -0.22, 0.035)),
    Bone("l_hand", "l_wrist", "l_forearm", (0, 0, -FOREARM), 0.006, _along(-0.04, -0.14, 0.032)),
    Bone("l_thigh", "l_hip", "pelvis", (0, 0.095, 0), 0.1, _along(-0.06, -0.39, 0.065, 0.015)),
    Bone("l_calf", "l_knee", "l_thigh", (0, 0, -THIGH), 0.0465, _along(0, -0.34, 0.054, -0.005)),
    Bone("l_hindfoot", "l_ankle", "l_calf", (0, 0, -CALF), 0.0145, _FOOT),
)
# Parents come before their children.
BONES = (*_TRUNK, *_LEFT, *map(_on_the_right, _LEFT))

SEGMENTS = tuple(bone.segment for bone in BONES)
INDEX = {name: index for index, name in enumerate(SEGMENTS)}
PARENTS = np.array([INDEX[bone.parent or "pelvis"] for bone in BONES])
OFFSETS = np.array([bone.offset for bone in BONES], dtype=float)
# The segment on the other side of the body.
OPPOSITE = np.array([0, 1, 2, 3, *range(10, 16), *range(4, 10)])
PELVIS, ABDOMEN, CHEST, SKULL = range(4)
# Left, then right; each from the trunk outwards.
ARMS = ((4, 5, 6), (10, 11, 12))
LEGS = ((7, 8, 9), (13, 14, 15))
HANDS, FEET = (6, 12), (9, 15)


def _lineage() -> Array:
    marks = np.eye(len(BONES))
    for index, parent in enumerate(PARENTS[1:], start=1):
        marks[index] += marks[parent]
    return marks


# Row i marks segment i and all that it hangs from.
LINEAGE = _lineage()

# Both ends of every capsule: its segment, its place there, and its radius.
_ENDS = [
    (index, end, capsule.radius)
    for index, bone in enumerate(BONES)
    for capsule in bone.capsules
    for end in (capsule.start, capsule.end)
]
BALL_SEGMENTS, BALL_CENTRES, BALL_RADII = (np.array(column) for column in zip(*_ENDS, strict=True))
