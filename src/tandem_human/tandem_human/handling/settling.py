"""Turns a rough movement into one that keeps to feet, balance, limits and obstacles in every frame.

Frames are corrected one by one, which can leave jerks. So the result is smoothed, slowed where it
is too quick, and corrected again, like an elastic band that settles round the obstacles.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from tandem_core.frames import Array
from tandem_human.body import joints
from tandem_human.handling.movement import Movement, Timing, rows_at
from tandem_human.handling.things import Thing
from tandem_human.handling.workplace import Obstruction, Workplace
from tandem_human.ik import shapes, solver
from tandem_human.ik.problem import Aim, aim_rows

# Seconds over which each round smooths.
_SMOOTHING = (0.1, 0.07, 0.07, 0.07)
# No angle changes faster, or changes its rate faster: radians per second, and per second squared.
_FASTEST, _HARSHEST = 6.0, 70.0


def settled(
    place: Workplace,
    rough: Movement,
    aims: list[Aim],
    thing: Thing | None,
    timing: Timing,
    firm: bool,
) -> Movement | Obstruction:
    """`aims` have a pose for each frame. Unless `firm`, they only show the first round the way."""
    rows = aim_rows(aims) if aims else np.empty((len(rough), 0, 9))
    first_pose = None if rough.thing_poses is None else rough.thing_poses[0]
    setting, current, dt = place.setting(thing, first_pose), rough, timing.dt
    trouble = None
    for number, smoothing in enumerate((*_SMOOTHING, None)):
        poses = current.thing_poses
        moving = np.empty((len(current), 0, 16))
        if thing is not None and poses is not None:
            moving = shapes.moved_rows(thing.rows, poses)
        solved = solver.solve_frames(current.postures, rows, moving, setting)
        current = Movement(
            np.clip(_with_ends_of(rough.postures, solved), joints.LOW, joints.HIGH), poses
        )
        haste = _haste(current.postures, dt)
        if haste.max() < 1:
            # Also between frames, where a quick hand may pass through a corner.
            dense = current.at(np.arange(0, len(current) - 0.9, 0.5))
            trouble = place.body_obstruction(dense.postures, thing, dense.thing_poses)
            if trouble is None:
                return current
        if smoothing is None or (number and haste.max() > 3):
            break
        if number:
            frames = _slowed(haste, dt)
            current, rows = current.at(frames), rows_at(rows, frames)
        rows = rows if firm else np.empty((len(current), 0, 9))
        smooth = gaussian_filter1d(current.postures, smoothing / dt, axis=0, mode="nearest")
        current = Movement(_with_ends_of(rough.postures, smooth), current.thing_poses)
    trouble = trouble or place.body_obstruction(rough.postures, thing, rough.thing_poses)
    return trouble or Obstruction("the person's own body", 0.0)


def _haste(postures: Array, dt: float) -> Array:
    """For each step, how many times slower it would have to be."""
    rates = np.diff(postures, axis=0) / dt
    changes = np.abs(np.diff(rates, axis=0, prepend=0)).max(1) / dt
    return np.asarray(np.maximum(np.abs(rates).max(1) / _FASTEST, np.sqrt(changes / _HARSHEST)))


def _slowed(haste: Array, dt: float) -> Array:
    """Frame numbers that linger where there is haste."""
    width = round(0.15 / dt) + 1
    lengths = maximum_filter1d(np.clip(1.15 * haste, 1, 1.7), width)
    clock = np.r_[0, np.cumsum(gaussian_filter1d(lengths, width / 2, mode="nearest"))]
    return np.asarray(
        np.interp(np.linspace(0, clock[-1], round(clock[-1]) + 1), clock, np.arange(len(clock)))
    )


def _with_ends_of(original: Array, changed: Array) -> Array:
    """The changed postures, eased back to where the original ones begin and end."""
    fade = np.linspace(1, 0, len(changed))[:, None] ** 4
    first, last = original[0] - changed[0], original[-1] - changed[-1]
    return np.asarray(changed + fade * first + fade[::-1] * last)
