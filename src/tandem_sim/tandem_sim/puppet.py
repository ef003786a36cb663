"""Drives free links to the poses that are asked for: a person's, or an assembly's mirror."""

from collections.abc import Iterable

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.turns import ways
from tandem_sim.physics import Physics

# Metres and radians. Within this of its target, a resting body is left alone.
SETTLED = 1e-5
# A segment that something held back catches up no faster than a limb can move, in m/s.
FASTEST = 8.0
_GRAVITY = 9.8


class Puppet:
    """Moves segments by velocity and never by placing them, so that they push what they meet."""

    def __init__(self, name: str, links: Iterable[str], start: Array, physics: Physics) -> None:
        self.name = name
        self.links = [f"{name}/{link}" for link in links]
        self._physics = physics
        self._target, self._due = start, 0.0
        self._left_at: Array | None = None
        self.held: dict[str, Array] = {}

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
        twists = ways(poses, self._target)
        if np.abs(twists).max() < SETTLED:
            twists[:] = 0
            self._left_at = poses
        self._send(self.links, twists / max(self._due - now, tick))

    def hold(self, targets: dict[str, Array], due: float) -> None:
        """Loose objects, and the pose row that each is to have at `due`. Others are let go."""
        self.held = {
            name: row for name, row in targets.items() if np.isfinite(row).all() and row[3:].any()
        }
        self._due = due if self.held else self._due

    def carry(self, poses: dict[str, Array], now: float, tick: float, step: float) -> None:
        """As `drive`, for held objects. They keep their weight, and so sink during a tick."""
        seconds = max(self._due - now, tick)
        targets = np.array([self.held[name] for name in poses])
        targets[:, 2] += _GRAVITY * (tick + step) / 2 * seconds
        self._send(list(poses), ways(np.array(list(poses.values())), targets) / seconds)

    def _send(self, names: list[str], twists: Array) -> None:
        twists[:, :3] /= np.maximum(np.linalg.norm(twists[:, :3], axis=1) / FASTEST, 1)[:, None]
        for name, twist in zip(names, twists.tolist(), strict=True):
            self._physics.drive_link(name, twist)
