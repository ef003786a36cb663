"""A stretch of motion, frame by frame."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array


@dataclass(frozen=True)
class Timing:
    """Seconds a frame, and the person's pace as a multiple of the usual."""

    dt: float
    pace: float


@dataclass(frozen=True)
class Movement:
    """Postures at even steps of time, and the pose in each of the thing that is moved."""

    postures: Array
    thing_poses: Array | None = None

    def __len__(self) -> int:
        return len(self.postures)

    def __getitem__(self, frames: slice | Array) -> "Movement":
        poses = None if self.thing_poses is None else self.thing_poses[frames]
        return Movement(self.postures[frames], poses)

    def at(self, frames: Array) -> "Movement":
        """At frame numbers that need not be whole."""
        if self.thing_poses is None:
            return Movement(rows_at(self.postures, frames))
        poses = rows_at(self.thing_poses, frames)
        turns = poses[:, :3, :3]
        # Between near rotations, one Newton step makes the mean a rotation again.
        poses[:, :3, :3] = 1.5 * turns - 0.5 * turns @ turns.transpose(0, 2, 1) @ turns
        return Movement(rows_at(self.postures, frames), poses)


def rows_at(rows: Array, frames: Array) -> Array:
    """Interpolated along the first axis."""
    before = np.minimum(frames.astype(int), len(rows) - 2)
    share = (frames - before).reshape(-1, *[1] * (rows.ndim - 1))
    return np.asarray(rows[before] + share * (rows[before + 1] - rows[before]))


def poses_between(first: Array, second: Array, shares: Array) -> Array:
    """4x4 transforms at these shares of the way from one to the other."""
    turn = Rotation.from_matrix(first[:3, :3].T @ second[:3, :3]).as_rotvec()
    poses = first + shares[:, None, None] * (second - first)
    poses[:, :3, :3] = first[:3, :3] @ Rotation.from_rotvec(np.outer(shares, turn)).as_matrix()
    return np.asarray(poses)
