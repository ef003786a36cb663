"""The angles that RULA and REBA ask about, from the poses of a body's segments."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array

# The worksheets say "neutral", "twisted" or "abducted" and give no angle. Ours, in degrees:
NEUTRAL, ASKEW, ABDUCTED, DEVIATED, FULLY_TWISTED = 5.0, 10.0, 30.0, 10.0, 60.0
# Our body has no collarbones. A real shoulder is raised with an arm that is lifted this far.
SHOULDER_RAISED = 100.0


@dataclass(frozen=True)
class Arm:
    """Degrees, an entry a frame. `elevation` is from the trunk, and negative behind it."""

    elevation: Array
    abduction: Array
    elbow: Array
    wrist: Array
    deviation: Array
    twist: Array
    # Whether the hand is across the body's midline or far out to the side.
    off_centre: Array
    above_shoulder: Array


@dataclass(frozen=True)
class Posture:
    """Degrees, an entry a frame. Flexion is positive, and `knee` is that of the straighter leg."""

    trunk: Array
    trunk_side: Array
    trunk_twist: Array
    neck: Array
    neck_side: Array
    neck_twist: Array
    knee: Array
    arms: tuple[Arm, Arm]


@dataclass(frozen=True)
class Exertion:
    """For each frame: kilograms in the left and the right hand, and how the body is used."""

    loads: tuple[Array, Array]
    repeated: Array
    static: Array
    seated: Array


def posture_from(rows: Mapping[str, Array]) -> Posture:
    """From pose rows (frames, 7) by H-Anim segment name."""

    def turn(segment: str, parent: str) -> Rotation:
        return Rotation.from_quat(rows[parent][:, 3:]).inv() * Rotation.from_quat(
            rows[segment][:, 3:]
        )

    def angles(segment: str, parent: str, order: str) -> Array:
        return np.asarray(turn(segment, parent).as_euler(order, True, suppress_warnings=True).T)

    def arm(side: str, outwards: int) -> Arm:
        ahead, aside, up = turn(f"{side}_upperarm", "t10").apply((0, 0, -1)).T
        elevation = np.degrees(np.arccos(np.clip(-up, -1, 1)))
        elbow, _, twist = angles(f"{side}_forearm", f"{side}_upperarm", "YXZ")
        wrist, deviation, _ = angles(f"{side}_hand", f"{side}_forearm", "XYZ")
        shoulder, hand, chest = (rows[name] for name in (f"{side}_upperarm", f"{side}_hand", "t10"))
        to_chest = Rotation.from_quat(chest[:, 3:]).inv()
        shoulder_out, hand_out = (
            outwards * to_chest.apply(each[:, :3] - chest[:, :3])[:, 1] for each in (shoulder, hand)
        )
        return Arm(
            np.where((ahead < 0) & (up < 0), -elevation, elevation),
            np.degrees(np.arcsin(np.clip(outwards * aside, -1, 1))),
            -elbow,
            np.abs(wrist),
            np.abs(deviation),
            np.abs(twist),
            (hand_out < 0) | (hand_out > 2.2 * shoulder_out),
            hand[:, 2] > shoulder[:, 2],
        )

    spine = rows["skull"][:, :3] - rows["pelvis"][:, :3]
    left = Rotation.from_quat(rows["pelvis"][:, 3:]).apply((0, 1, 0)) * (1, 1, 0)
    left /= np.linalg.norm(left, axis=1, keepdims=True) + 1e-12
    forwards, sideways = (spine * np.cross(left, (0, 0, 1))).sum(1), (spine * left).sum(1)
    neck_twist, neck, neck_side = angles("skull", "t10", "ZYX")
    knees = [angles(f"{side}_calf", f"{side}_thigh", "YXZ")[0] for side in "lr"]
    return Posture(
        np.degrees(np.arctan2(forwards, spine[:, 2])),
        np.degrees(np.arctan2(np.abs(sideways), np.hypot(forwards, spine[:, 2]))),
        np.abs(angles("t10", "pelvis", "ZYX")[0]),
        neck,
        np.abs(neck_side),
        np.abs(neck_twist),
        np.minimum(*knees),
        (arm("l", 1), arm("r", -1)),
    )


def passed(values: Array, *thresholds: float) -> Array:
    """How many of the thresholds each value is above."""
    return np.asarray(np.digitize(values, thresholds, right=True))


def upper_arm_score(arm: Arm) -> Array:
    """The same in both methods."""
    lifted = np.where(arm.elevation < 0, arm.elevation < -20, passed(arm.elevation, 20, 45, 90))
    return np.asarray(1 + lifted + (arm.abduction > ABDUCTED) + (arm.elevation > SHOULDER_RAISED))


def lower_arm_score(arm: Arm) -> Array:
    """Before any adjustment, the same in both methods."""
    return np.asarray(1 + ((arm.elbow < 60) | (arm.elbow > 100)))


def table(text: str, *shape: int) -> Array:
    """Scores written as one hexadecimal digit each."""
    return np.array([int(digit, 16) for digit in "".join(text.split())]).reshape(shape)
