"""A body's equation of motion for one step: mass times new velocity equals momentum.

Springs and dampers are taken at the end of the step, so none adds energy, however stiff.
"""

import math
from typing import Any

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.compiled import compiled_lean
from tandem_haptics.physics import poses

# Per second. A round part on a table would else roll for ever.
ROLLING_DRAG = 4.0
# A guide beside the coupling: so much stiffer, more damped and stronger.
GUIDE = (250.0, 8.0, 3.0)
LEAST_DAMPING = 0.3  # of the critical damping


@compiled_lean
def set_up(body: Any, seconds: float, mass: Array, momentum: Array) -> None:
    drag = 1 + seconds * body.drag
    rolling = seconds * ROLLING_DRAG if body.touching and not body.held else 0.0
    moved = body.mass * _lightness(body, 0, body.mass)
    share = _lightness(body, 1, (body.inertia[0, 0] + body.inertia[1, 1] + body.inertia[2, 2]) / 2)
    angular = v.turned(body.pose, v.turned(body.inertia, _precessed(body, seconds)))
    for i in range(3):
        axis = body.pose[i, 0], body.pose[i, 1], body.pose[i, 2]
        line = v.turned(body.pose, v.turned(body.inertia, axis))
        for j in range(3):
            mass[i, j] = drag * moved if i == j else 0.0
            mass[i, 3 + j] = mass[3 + i, j] = 0.0
            mass[3 + i, 3 + j] = (drag + rolling) * share * line[j]
        momentum[i] = moved * body.velocity[i] + seconds * body.wrench[i]
        momentum[3 + i] = share * angular[i] + seconds * body.wrench[3 + i]
    if body.held:
        _add_hand(body, seconds, mass, momentum)
    else:
        momentum[2] -= seconds * body.mass * body.gravity


@compiled_lean
def _lightness(body: Any, block: int, inertia: float) -> float:
    """The share of a held body's inertia that the coupling can move without swinging."""
    if not body.held:
        return 1.0
    most = body.gains[block, 1] ** 2 / (4 * LEAST_DAMPING**2 * body.gains[block, 0])
    return float(min(1.0, most / inertia))


@compiled_lean
def measure_coupling(body: Any, velocity: Array, seconds: float) -> None:
    """Sets the wrench with which the hand pulls, before the body is moved on at `velocity`."""
    for block in range(2):
        error = _error(body, body.goal, block)
        stiffness = _limited(body.gains[block, 0], body.gains[block, 2], error)
        for i in range(3):
            k = 3 * block + i
            damped = body.gains[block, 1] * (body.goal_velocity[k] - velocity[k])
            body.coupling[k] = stiffness * (error[i] - seconds * velocity[k]) + damped


@compiled_lean
def _precessed(body: Any, seconds: float) -> Vector:
    """The spin in its own frame after Euler's equations, at the energy that it had."""
    spin = v.turned_back(body.pose, poses.spin(body.velocity))
    momentum = v.turned(body.inertia, spin)
    new = v.along(spin, -seconds, v.turned(body.inverse_inertia, v.cross(spin, momentum)))
    energy = v.dot(new, v.turned(body.inertia, new))
    return v.times(math.sqrt(v.dot(spin, momentum) / energy), new) if energy > 0 else spin


@compiled_lean
def _error(body: Any, goal: Array, block: int) -> Vector:
    if block:
        return poses.turn_between(body.pose, goal)
    return v.minus(v.placed(goal, v.of(body.center)), v.placed(body.pose, v.of(body.center)))


@compiled_lean
def _limited(stiffness: float, limit: float, error: Vector) -> float:
    return min(stiffness, limit / max(v.length(error), 1e-12))


@compiled_lean
def _add_hand(body: Any, seconds: float, mass: Array, momentum: Array) -> None:
    for block in range(2):
        stiffness, damping, limit = v.of(body.gains[block])
        error = _error(body, body.goal, block)
        spring = _limited(stiffness, limit, error)
        for i in range(3):
            k = 3 * block + i
            mass[k, k] += seconds * (damping + seconds * spring)
            momentum[k] += seconds * (spring * error[i] + damping * body.goal_velocity[k])
        if not body.guided:
            continue
        free = (0.0, 0.0, 0.0) if block else v.of(body.guide_axis)
        error = _error(body, body.guide, block)
        error = v.along(error, -v.dot(error, free), free)
        spring = _limited(GUIDE[0] * stiffness, GUIDE[2] * limit, error)
        firm = seconds * (GUIDE[1] * damping + seconds * spring)
        for i in range(3):
            momentum[3 * block + i] += seconds * spring * error[i]
            for j in range(3):
                mass[3 * block + i, 3 * block + j] += firm * ((i == j) - free[i] * free[j])
