"""Levenberg-Marquardt steps that keep every joint within its limits."""

import math

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.compiled import compiled, compiled_lean
from tandem_human.body import joints
from tandem_human.ik import residuals
from tandem_human.ik.problem import Setting
from tandem_human.ik.residuals import Sums

# From far off, firm constraints make narrow, curved valleys; soft ones lead to the right place.
_FIRMNESS = (0.01, 0.05, 0.25, 1.0)
# Frames of a movement start near their answer, and get by with this.
_FRAME_FIRMNESS = 0.3
_LONGEST_STEP = 0.5


@compiled
def solve(prior: Array, aims: Array, setting: Setting) -> Array:
    """The posture near `prior` that meets the aims, as far as the setting allows."""
    sums, trial = residuals.new_sums(), residuals.new_sums()
    posture = prior.copy()
    for firmness in _FIRMNESS:
        _descend(posture, prior, aims, setting, firmness, 14, sums, trial)
    return posture


@compiled
def solve_frames(priors: Array, aims: Array, moving: Array, setting: Setting) -> Array:
    """A posture near each prior.

    `aims` has rows for each frame. So has `moving`, which overwrites the setting's last solids.
    """
    sums, trial = residuals.new_sums(), residuals.new_sums()
    postures = priors.copy()
    for frame in range(len(postures)):
        _move_solids(moving[frame], setting.solids)
        # The frame before needed about the same correction.
        for index in range(joints.SIZE if frame else 0):
            postures[frame, index] += postures[frame - 1, index] - priors[frame - 1, index]
        _descend(
            postures[frame], priors[frame], aims[frame], setting, _FRAME_FIRMNESS, 8, sums, trial
        )
    return postures


@compiled
def deepest_intrusion(postures: Array, moving: Array, setting: Setting) -> tuple[float, int]:
    """Metres into an obstacle or the body in any of the postures, and that obstacle's row or -1."""
    sums, depth, solid = residuals.new_sums(), 0.0, -1
    for frame in range(len(postures)):
        _move_solids(moving[frame], setting.solids)
        residuals.find_intrusions(postures[frame], setting, sums)
        if sums.worst[0] > depth:
            depth, solid = sums.worst[0], int(sums.worst[1])
    return depth, solid


@compiled
def normal_equations(
    posture: Array, aims: Array, setting: Setting, firmness: float
) -> tuple[Array, Array]:
    """The lower triangle of the Gauss-Newton matrix, and the gradient, with no pull to a prior."""
    sums = residuals.new_sums()
    residuals.evaluate(posture, posture, aims, setting, firmness, sums)
    return sums.hessian, sums.gradient


@compiled_lean
def _move_solids(moving: Array, solids: Array) -> None:
    for row in range(len(moving)):
        for column in range(solids.shape[1]):
            solids[len(solids) - len(moving) + row, column] = moving[row, column]


@compiled
def _descend(
    posture: Array,
    prior: Array,
    aims: Array,
    setting: Setting,
    firmness: float,
    steps: int,
    sums: Sums,
    trial: Sums,
) -> None:
    moved, step = np.empty(joints.SIZE), np.empty(joints.SIZE)
    for index in range(joints.SIZE):
        posture[index] = min(max(posture[index], joints.LOW[index]), joints.HIGH[index])
    cost, damping = residuals.evaluate(posture, prior, aims, setting, firmness, sums), 0.05
    for _ in range(steps):
        _newton_step(posture, sums, damping, trial.hessian, step)
        longest = expected = 0.0
        for index in range(joints.SIZE):
            longest = max(longest, abs(step[index]))
            expected -= step[index] * sums.gradient[index]
        if expected < 2e-4 + 1e-3 * cost:
            return
        for index in range(joints.SIZE):
            value = posture[index] + step[index] * min(1.0, _LONGEST_STEP / longest)
            moved[index] = min(max(value, joints.LOW[index]), joints.HIGH[index])
        new_cost = residuals.evaluate(moved, prior, aims, setting, firmness, trial)
        if new_cost < cost:
            cost, damping, sums, trial = new_cost, damping / 3, trial, sums
            for index in range(joints.SIZE):
                posture[index] = moved[index]
        else:
            damping = 6 * damping + 1.0


@compiled_lean
def _newton_step(posture: Array, sums: Sums, damping: float, factor: Array, step: Array) -> None:
    """By Cholesky's method. A joint that presses against its limit stays where it is."""
    for row in range(joints.SIZE):
        slope = sums.gradient[row]
        at_low, at_high = posture[row] <= joints.LOW[row], posture[row] >= joints.HIGH[row]
        held = (at_low and slope > 0) or (at_high and slope < 0)
        step[row] = -slope
        for column in range(row + 1):
            entry = sums.hessian[row, column]
            for inner in range(column):
                entry -= factor[row, inner] * factor[column, inner]
            if column < row:
                factor[row, column] = entry / factor[column, column]
                step[row] -= factor[row, column] * step[column]
            else:
                factor[row, row] = math.sqrt(entry + damping + 1e16 * held)
        step[row] /= factor[row, row]
    for row in range(joints.SIZE - 1, -1, -1):
        step[row] /= factor[row, row]
        for column in range(row):
            step[column] -= factor[row, column] * step[row]
