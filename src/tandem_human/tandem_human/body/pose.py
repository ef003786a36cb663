"""The pose of a whole body, or a series of them, and its forward kinematics."""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_human import quaternions
from tandem_human.body import skeleton


@dataclass(frozen=True)
class BodyPose:
    """`root` (..., 3) is midway between the hips; `turns` (..., 16, 4) orients each segment.

    Both are in the same outer frame, so no chain of rotations is ever multiplied out.
    `scale` is the person's height over the reference height.
    """

    root: Array
    turns: Array
    scale: float = 1.0

    def __len__(self) -> int:
        return len(self.root)

    def __getitem__(self, frames: int | slice | Array) -> "BodyPose":
        return BodyPose(self.root[frames], self.turns[frames], self.scale)

    @staticmethod
    def series(poses: "list[BodyPose]") -> "BodyPose":
        """Poses, or series of them, one after another."""
        roots = np.concatenate([pose.root.reshape(-1, 3) for pose in poses])
        turns = np.concatenate([pose.turns.reshape(-1, *pose.turns.shape[-2:]) for pose in poses])
        return BodyPose(roots, quaternions.unbroken(turns), poses[0].scale)

    def joints(self) -> Array:
        """Where each segment's joint is, shape (..., 16, 3)."""
        bones = quaternions.rotate(self.turns[..., skeleton.PARENTS, :], skeleton.OFFSETS)
        return np.asarray(self.root[..., None, :] + self.scale * (skeleton.LINEAGE @ bones))

    def joint_turns(self) -> Array:
        """Each segment's orientation in its parent's frame; the pelvis keeps its own."""
        parents = quaternions.inverse(self.turns[..., skeleton.PARENTS, :])
        parents[..., skeleton.PELVIS, :] = quaternions.IDENTITY
        return quaternions.multiply(parents, self.turns)

    def rows(self) -> Array:
        """A row (x, y, z, qx, qy, qz, qw) per segment."""
        return np.concatenate([self.joints(), self.turns], axis=-1)

    def balls(self) -> Array:
        """Centres of the capsules' ends, in the order of `skeleton.BALL_RADII`."""
        turns = self.turns[..., skeleton.BALL_SEGMENTS, :]
        offsets = self.scale * quaternions.rotate(turns, skeleton.BALL_CENTRES)
        return np.asarray(self.joints()[..., skeleton.BALL_SEGMENTS, :] + offsets)

    def undersides(self) -> Array:
        """The height of the lowest point of each capsule's end."""
        return np.asarray(self.balls()[..., 2] - self.scale * skeleton.BALL_RADII)

    def moved(self, shift: Array) -> "BodyPose":
        return BodyPose(self.root + shift, self.turns, self.scale)

    def resting_on(self, height: float | Array = 0.0) -> "BodyPose":
        """Raised or lowered until the lowest point touches that level."""
        lift = height - self.undersides().min(-1)
        return self.moved(np.asarray(lift)[..., None] * quaternions.Z)

    def placed(self, where: Pose2) -> "BodyPose":
        """From the frame `where` into that frame's parent."""
        root = np.concatenate([where.apply(self.root[..., :2]), self.root[..., 2:]], axis=-1)
        turn = quaternions.about(quaternions.Z, where.yaw)
        return BodyPose(root, quaternions.multiply(turn, self.turns), self.scale)

    def scaled(self, scale: float) -> "BodyPose":
        return BodyPose(self.root * (scale / self.scale), self.turns, scale)

    def mirrored(self) -> "BodyPose":
        """With left and right exchanged."""
        turns = self.turns[..., skeleton.OPPOSITE, :] * (-1, 1, -1, 1)
        return BodyPose(self.root * (1, -1, 1), turns, self.scale)

    def blend(self, other: "BodyPose", share: float | Array) -> "BodyPose":
        """`share` of the way to `other`; for a series, one share a frame."""
        weight = np.asarray(share)[..., None]
        towards = quaternions.nearest(other.turns, self.turns)
        turns = quaternions.unit(self.turns + weight[..., None] * (towards - self.turns))
        return BodyPose(self.root + weight * (other.root - self.root), turns, self.scale)

    def heading(self) -> Array:
        """The yaw of the line through the hips, which holds however far the body leans."""
        left = quaternions.rotate(self.turns[..., skeleton.PELVIS, :], quaternions.Y)
        return np.asarray(np.arctan2(-left[..., 0], left[..., 1]))


def upright(scale: float = 1.0) -> BodyPose:
    """Standing at the origin with no joint turned."""
    turns = np.tile(quaternions.IDENTITY, (len(skeleton.BONES), 1))
    return BodyPose(np.array([0.0, 0.0, skeleton.HIP_HEIGHT * scale]), turns, scale)
