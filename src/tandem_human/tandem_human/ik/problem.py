"""What inverse kinematics is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tandem_core.frames import Array
from tandem_human.body import joints, kinematics, skeleton
from tandem_human.ik import shapes

# Per metre, and per radian. Feet, balance and obstacles outweigh a hand by far, so that a hand
# that cannot get there shows by how much.
_FOOT_WEIGHTS, HAND_WEIGHTS = (600.0, 100.0), (70.0, 12.0)

# How unwillingly each number of a posture leaves the learned one: per metre and per radian.
RELUCTANCE = joints.by_name(
    {"x": 2.0, "y": 5.0, "z": 4.5, "pelvis_twist": 2.0, "pelvis_flexion": 1.4, "pelvis_side": 4.0}
    | {"l5_twist": 2.5, "l5_flexion": 2.2, "l5_side": 3.5}
    | {"t10_twist": 1.8, "t10_flexion": 2.5, "t10_side": 3.0}
    | {"skull_twist": 0.3, "skull_flexion": 0.4, "skull_side": 1.0}
    | {"shoulder_flexion": 0.45, "shoulder_abduction": 0.8, "shoulder_rotation": 0.45}
    | {"elbow_flexion": 0.35, "supination": 0.35, "wrist_flexion": 0.7, "radial_deviation": 1.0}
    | {"hip_flexion": 0.2, "knee_flexion": 0.3, "dorsiflexion": 0.3},
    default=0.8,
)


@dataclass(frozen=True)
class Aim:
    """A frame fixed to a segment at the 4x4 `offset`, and the 4x4 `pose` that it is to take.

    `axes` are those of the frame that matter: none for a point, one for a direction, two for all.
    """

    segment: int
    offset: Array
    pose: Array
    axes: tuple[int, ...] = (0, 2)
    weights: tuple[float, float] = HAND_WEIGHTS

    def frames(self, postures: Array) -> Array:
        """Where the frame is in each of the postures (n, 43)."""
        segment = kinematics.segment_frames(np.ascontiguousarray(postures), self.segment)
        return np.asarray(segment @ self.offset)

    def error(self, posture: Array) -> tuple[float, float]:
        """Metres and radians."""
        frame, axes = self.frames(posture[None])[0], list(self.axes)
        cosines = (frame[:3, :3] * self.pose[:3, :3]).sum(0)
        cosine = (cosines.sum() - 1) / 2 if len(axes) > 1 else cosines[axes].min(initial=1.0)
        distance = np.linalg.norm(frame[:3, 3] - self.pose[:3, 3])
        return float(distance), float(np.arccos(np.clip(cosine, -1, 1)))

    def at(self, pose: Array) -> "Aim":
        return replace(self, pose=pose)

    def rows(self) -> Array:
        """Rows of segment, a point (x, y, z, 1) or direction (x, y, z, 0) in it, target, weight.

        `pose` may be a series, which gives such rows for each frame.
        """
        columns = [3, *self.axes]
        rows = np.empty((*self.pose.shape[:-2], len(columns), 9))
        rows[..., 0], rows[..., 1:5] = self.segment, self.offset[:, columns].T
        rows[..., 5:8] = np.swapaxes(self.pose[..., :3, columns], -1, -2)
        rows[..., 8] = [self.weights[0], *[self.weights[1]] * len(self.axes)]
        return rows


class Setting(NamedTuple):
    """All that holds throughout a movement. The tables are those of `shapes` and `Aim.rows`."""

    feet: Array
    solids: Array
    probes: Array
    # Rows of segment, a point in it, and its share of all mass. With none, balance is not kept.
    masses: Array
    reluctance: Array


def _body_masses() -> Array:
    middles = [np.mean([(c.start, c.end) for c in b.capsules], axis=(0, 1)) for b in skeleton.BONES]
    shares = [bone.mass_share for bone in skeleton.BONES]
    return np.column_stack([np.arange(len(shares)), middles, shares])


BODY_MASSES = _body_masses()
NO_SOLIDS, NO_AIMS = np.empty((0, 16)), np.empty((0, 9))


def standing_in(posture: Array, solids: Array = NO_SOLIDS) -> Setting:
    """With the feet held where they are in this posture."""
    feet = [Aim(foot, np.eye(4), np.eye(4), weights=_FOOT_WEIGHTS) for foot in skeleton.FEET]
    planted = aim_rows([foot.at(foot.frames(posture[None])[0]) for foot in feet])
    return Setting(planted, solids, shapes.BODY_PROBES, BODY_MASSES, RELUCTANCE)


def aim_rows(aims: Sequence[Aim]) -> Array:
    return np.concatenate([aim.rows() for aim in aims], axis=-2) if aims else NO_AIMS
