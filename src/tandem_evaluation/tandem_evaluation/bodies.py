"""People's true bodies in a recording, seen from above."""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_evaluation.recording import States


@dataclass(frozen=True)
class Body:
    """Capsules in the world: `starts` and `ends` of shape (ticks, capsules, 3), and their radii."""

    starts: Array
    ends: Array
    radii: Array

    def gaps(self, places: Array) -> Array:
        """For each tick, metres on the floor from a place (2,) or (ticks, 2) to the body's shadow.

        It is negative inside the shadow.
        """
        starts, axes = self.starts[..., :2], (self.ends - self.starts)[..., :2]
        offsets = np.asarray(places)[..., None, :] - starts
        lengths_squared = np.maximum((axes * axes).sum(axis=-1), 1e-12)
        along = np.clip((offsets * axes).sum(axis=-1) / lengths_squared, 0, 1)
        distances = np.linalg.norm(offsets - along[..., None] * axes, axis=-1)
        return np.asarray((distances - self.radii).min(axis=-1))


def body_in(states: States, person: str, capsules: Array) -> Body | None:
    """The person's body at these ticks, or None if the person is not in the world."""
    columns = {name: column for column, name in enumerate(states.names)}
    names = [f"{person}/{segment.decode()}" for segment in capsules["segment"]]
    if not names or any(name not in columns for name in names):
        return None
    poses = states.poses[:, [columns[name] for name in names]]
    return Body(
        _placed(poses, capsules["start"]), _placed(poses, capsules["end"]), capsules["radius"]
    )


def _placed(poses: Array, points: Array) -> Array:
    """Points of the frames given by pose rows, in the world."""
    axis, cosine = poses[..., 3:6], poses[..., 6:]
    twice = 2 * np.cross(axis, points)
    return np.asarray(poses[..., :3] + points + cosine * twice + np.cross(axis, twice))
