"""The velocities after a step, and the impulses at the contacts that lead to them.

They minimise a convex sum: the kinetic energy of the change, a stiff penalty for each contact that
closes too fast, and the work of friction. Newton's method copes with a gram wedged by ten newtons,
where passes from contact to contact would need thousands of turns.
"""

import math
from typing import Any

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.compiled import compiled, compiled_lean

MOST_STEPS = 40
# Friction is bounded by the normal impulses of the pass before.
FRICTION_PASSES = 3
SETTLED = 1e-5  # metres per second


@compiled
def solve(masses: Array, momenta: Array, rows: Array, velocity: Array) -> None:
    """Improves `velocity`, six numbers a body, and sets the impulse of each row."""
    size = len(velocity)
    hessian, gradient, step = np.empty((size, size)), np.empty(size), np.empty(size)
    first = np.empty(size, np.int64)
    lightest = np.inf
    for body in range(len(masses)):
        lightest = min(lightest, masses[body, 0, 0])
    for _ in range(FRICTION_PASSES):
        for _ in range(MOST_STEPS):
            _of_bodies(masses, momenta, velocity, hessian, gradient, first)
            for index in range(len(rows)):
                _project(rows[index], velocity, rows[index].speed)
                _of_row(rows[index], hessian, gradient, first)
            gain = _newton_step(hessian, gradient, first, step)
            share = _line_search(masses, momenta, rows, velocity, step, gain)
            for index in range(size):
                velocity[index] += share * step[index]
            if gain < lightest * SETTLED**2:
                break
        total, change = 0.0, 0.0
        for index in range(len(rows)):
            row = rows[index]
            _project(row, velocity, row.speed)
            impulse = row.firmness * max(0.0, row.least_speed - row.speed[0])
            total, change = total + impulse, change + row.friction * abs(impulse - row.impulse)
            row.impulse = impulse
        if change <= 0.01 * total:
            break


@compiled_lean
def _project(row: Any, velocity: Array, out: Array) -> None:
    for line in range(3):
        total = 0.0
        for side in range(2):
            if row.slots[side] >= 0:
                for k in range(6):
                    total += row.jacobian[line, side, k] * velocity[6 * row.slots[side] + k]
        out[line] = total


@compiled_lean
def _of_bodies(
    masses: Array, momenta: Array, velocity: Array, hessian: Array, gradient: Array, first: Array
) -> None:
    """`first` is the first column of each line of the Hessian that is not zero."""
    for i in range(len(velocity)):
        body = i // 6
        first[i], gradient[i] = 6 * body, -momenta[body, i % 6]
        for j in range(6 * body):
            hessian[i, j] = 0.0
        for k in range(6):
            hessian[i, 6 * body + k] = masses[body, i % 6, k]
            gradient[i] += masses[body, i % 6, k] * velocity[6 * body + k]


@compiled_lean
def _law(
    row: Any, normal: float, x: float, y: float
) -> tuple[float, float, float, float, float, float, float]:
    """At these speeds: the cost's three slopes, then its curvatures nn, xx, xy and yy."""
    firm = row.firmness if normal < row.least_speed else 0.0
    push, limit = firm * (normal - row.least_speed), row.friction * row.impulse
    slip = math.sqrt(x * x + y * y)
    if limit <= 0:
        return push, 0.0, 0.0, firm, 0.0, 0.0, 0.0
    if row.firmness * slip <= limit:
        return push, row.firmness * x, row.firmness * y, firm, row.firmness, 0.0, row.firmness
    drag, bend = limit / slip, limit / slip**3
    return push, drag * x, drag * y, firm, bend * y * y, -bend * x * y, bend * x * x


@compiled_lean
def _of_row(row: Any, hessian: Array, gradient: Array, first: Array) -> None:
    push, rub_x, rub_y, nn, xx, xy, yy = _law(row, row.speed[0], row.speed[1], row.speed[2])
    if nn == 0 and xx + yy == 0:
        return
    jacobian = row.jacobian
    for side in range(2):
        if row.slots[side] < 0:
            continue
        for k in range(6):
            i = 6 * row.slots[side] + k
            n, x, y = jacobian[0, side, k], jacobian[1, side, k], jacobian[2, side, k]
            gradient[i] += push * n + rub_x * x + rub_y * y
            n, x, y = nn * n, xx * x + xy * y, xy * x + yy * y
            for other in range(2):
                if 0 <= row.slots[other] <= row.slots[side]:
                    start = 6 * row.slots[other]
                    first[i] = min(first[i], start)
                    for m in range(6):
                        across = x * jacobian[1, other, m] + y * jacobian[2, other, m]
                        hessian[i, start + m] += n * jacobian[0, other, m] + across


@compiled_lean
def _newton_step(hessian: Array, gradient: Array, first: Array, step: Array) -> float:
    """By Cholesky's method, in place and past the zeros. Returns twice the expected gain."""
    gain = 0.0
    for i in range(len(step)):
        for j in range(first[i], i + 1):
            rest = hessian[i, j]
            for k in range(max(first[i], first[j]), j):
                rest -= hessian[i, k] * hessian[j, k]
            if j < i:
                hessian[i, j] = rest / hessian[j, j]
            else:
                hessian[i, i] = math.sqrt(max(rest, 1e-14 * hessian[i, i]))
        rest = -gradient[i]
        for k in range(first[i], i):
            rest -= hessian[i, k] * step[k]
        step[i] = rest / hessian[i, i]
        gain += step[i] * step[i]
    for i in range(len(step) - 1, -1, -1):
        step[i] /= hessian[i, i]
        for k in range(first[i], i):
            step[k] -= hessian[i, k] * step[i]
    return gain


@compiled_lean
def _line_search(
    masses: Array, momenta: Array, rows: Array, velocity: Array, step: Array, gain: float
) -> float:
    """The share of the step, at most all of it, at which the cost is least."""
    offset, rise = 0.0, 0.0
    for i in range(len(step)):
        body = i // 6
        offset -= step[i] * momenta[body, i % 6]
        for k in range(6):
            offset += step[i] * masses[body, i % 6, k] * velocity[6 * body + k]
            rise += step[i] * masses[body, i % 6, k] * step[6 * body + k]
    for index in range(len(rows)):
        _project(rows[index], step, rows[index].change)
    low, high, share = 0.0, 1.0, 1.0
    for _ in range(MOST_STEPS):
        slope, curvature = offset + share * rise, rise
        for index in range(len(rows)):
            row = rows[index]
            n, x, y = row.change[0], row.change[1], row.change[2]
            at = row.speed[0] + share * n, row.speed[1] + share * x, row.speed[2] + share * y
            push, rub_x, rub_y, nn, xx, xy, yy = _law(row, at[0], at[1], at[2])
            slope += push * n + rub_x * x + rub_y * y
            curvature += nn * n * n + xx * x * x + 2 * xy * x * y + yy * y * y
        if abs(slope) <= 0.01 * gain or (slope < 0 and share == 1.0) or curvature <= 0:
            break
        low, high = (share, high) if slope < 0 else (low, share)
        share -= slope / curvature
        if not low < share < high:
            share = (low + high) / 2
    return share
