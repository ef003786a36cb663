"""Drives a person's body segments to the poses that motion synthesis asks for."""

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_geometry.figure import Figure
from tandem_sim.physics import Physics

# Metres and radians. Within this of its target, a resting body is left alone.
SETTLED = 1e-5
# A segment that something held back catches up no faster than a limb can move, in m/s.
FASTEST = 8.0


class Puppet:
    """Moves segments by velocity and never by placing them, so that they push what they meet."""

    def __init__(self, figure: Figure, physics: Physics) -> None:
        self.name = figure.name
        self.links = [f"{figure.name}/{segment.name}" for segment in figure.segments]
        self._physics = physics
        self._target, self._due = figure.start_poses, 0.0
        self._left_at: Array | None = None

    def set_target(self, poses: Array, due: float) -> None:
        """Reach these pose rows at the time `due`. A target that is not whole is ignored."""
        if poses.size != self._target.size or not np.isfinite(poses).all():
            return
        poses = poses.reshape(-1, 7)
        if poses[:, 3:].any(axis=1).all() and not np.array_equal(poses, self._target):
            self._target, self._due, self._left_at = poses, due, None

    def drive(self, poses: Array, now: float, tick: float) -> None:
        """Set the velocities for the coming tick, given the segments' pose rows."""
        if self._left_at is not None and np.abs(poses - self._left_at).max() < SETTLED:
            return
        to_local = Rotation.from_quat(poses[:, 3:]).inv()
        shift = to_local.apply(self._target[:, :3] - poses[:, :3])
        turn = (to_local * Rotation.from_quat(self._target[:, 3:])).as_rotvec()
        twists = np.hstack([shift, turn])
        if np.abs(twists).max() < SETTLED:
            twists[:] = 0
            self._left_at = poses
        twists /= max(self._due - now, tick)
        twists[:, :3] /= np.maximum(np.linalg.norm(twists[:, :3], axis=1) / FASTEST, 1)[:, None]
        for link, twist in zip(self.links, twists.tolist(), strict=True):
            self._physics.drive_link(link, twist)
