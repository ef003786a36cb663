"""From MuJoCo's arrays to pose and twist rows. They are compiled, as each tick needs them."""

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.compiled import compiled


@compiled
def pose_rows(
    places: Array, turns: Array, bodies: Array, positions: Array, free_at: Array
) -> Array:
    """A free body's is taken as `coast` takes it, to the last bit."""
    rows = np.empty((len(bodies), 7))
    for number, body in enumerate(bodies):
        place, turn, at = places[body], turns[body], free_at[body]
        if at >= 0:
            place, turn = positions[at : at + 3], positions[at + 3 : at + 7]
        rows[number, :3], rows[number, 3:6], rows[number, 6] = place, turn[1:], turn[0]
    return rows


@compiled
def free_rows(positions: Array, bodies: Array, free_at: Array) -> Array:
    rows = np.empty((len(positions), len(bodies), 7))
    for number, body in enumerate(bodies):
        at = free_at[body]
        rows[:, number, :3], rows[:, number, 6] = positions[:, at : at + 3], positions[:, at + 3]
        rows[:, number, 3:6] = positions[:, at + 4 : at + 7]
    return rows


@compiled
def twist_rows(
    velocities: Array, centres: Array, roots: Array, positions: Array, bodies: Array
) -> Array:
    """MuJoCo's velocities are angular first, and at the centre of mass of a body's whole tree."""
    rows = np.empty((len(bodies), 6))
    for number, body in enumerate(bodies):
        spin, lever = velocities[body, :3], positions[body] - centres[roots[body]]
        rows[number, :3], rows[number, 3:] = velocities[body, 3:] + np.cross(spin, lever), spin
    return rows
