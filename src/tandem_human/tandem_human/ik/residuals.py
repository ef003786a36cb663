"""How far a posture is from what is asked, as a sum of squares with its Gauss-Newton terms."""

import math
from typing import NamedTuple

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.compiled import compiled, compiled_lean
from tandem_human.body import joints, kinematics, skeleton
from tandem_human.ik import shapes
from tandem_human.ik.problem import Setting

Vector = tuple[float, float, float]

_CONTACT_WEIGHT, _BALANCE_WEIGHT = 600.0, 500.0
# The centre of mass stays within this of the point between the middles of the feet, which keeps
# it well inside their outline, and is drawn gently towards that point.
_SUPPORT, _POISE_WEIGHT, _MID_FOOT = (0.07, 0.08), 4.0, 0.05


class Sums(NamedTuple):
    """The terms of the normal equations, and scratch space for working them out."""

    hessian: Array
    gradient: Array
    # The deepest intrusion into an obstacle or the body, and that obstacle's row (-1: the body).
    worst: Array
    frames: Array
    axes: Array
    row: Array
    used: Array
    ends: Array


@compiled
def new_sums() -> Sums:
    size = joints.SIZE
    frames, axes = np.empty((len(skeleton.PARENTS), 3, 4)), np.empty((size - 3, 3))
    used, ends = np.empty(size, np.int64), np.empty((len(shapes.CAPSULES), 7))
    square = np.zeros((size, size))
    return Sums(square, np.zeros(size), np.zeros(2), frames, axes, np.zeros(size), used, ends)


@compiled_lean
def evaluate(
    posture: Array, prior: Array, aims: Array, setting: Setting, firmness: float, sums: Sums
) -> float:
    """The cost. Fills the lower triangle of the Hessian. `firmness` scales all but the prior."""
    kinematics.place_segments(posture, sums.frames, sums.axes)
    sums.hessian.fill(0.0)
    cost = 0.0
    for index in range(joints.SIZE):
        weight, away = setting.reluctance[index] ** 2, posture[index] - prior[index]
        sums.hessian[index, index], sums.gradient[index] = weight, weight * away
        cost += weight * away * away
    cost += _aims(setting.feet, firmness, sums) + _aims(aims, firmness, sums)
    cost += _obstacles(setting, firmness, sums) + _own_body(setting.probes, firmness, sums)
    return cost + _balance(setting, firmness, sums)


@compiled_lean
def find_intrusions(posture: Array, setting: Setting, sums: Sums) -> None:
    """Fills `sums.worst`."""
    kinematics.place_segments(posture, sums.frames, sums.axes)
    sums.worst[0], sums.worst[1] = 0.0, -1.0
    _obstacles(setting, 0.0, sums)
    _own_body(setting.probes, 0.0, sums)


@compiled_lean
def _placed(frames: Array, segment: int, x: float, y: float, z: float, w: float) -> Vector:
    return (
        frames[segment, 0, 0] * x + frames[segment, 0, 1] * y + frames[segment, 0, 2] * z
        + frames[segment, 0, 3] * w,
        frames[segment, 1, 0] * x + frames[segment, 1, 1] * y + frames[segment, 1, 2] * z
        + frames[segment, 1, 3] * w,
        frames[segment, 2, 0] * x + frames[segment, 2, 1] * y + frames[segment, 2, 2] * z
        + frames[segment, 2, 3] * w,
    )  # fmt: skip


@compiled_lean
def _point(frames: Array, table: Array, index: int) -> Vector:
    """Of a row that starts with a segment and a point in it."""
    segment = int(table[index, 0])
    return _placed(frames, segment, table[index, 1], table[index, 2], table[index, 3], 1.0)


@compiled_lean
def _pull(sums: Sums, segment: int, point: Vector, w: float, along: Vector) -> None:
    """Adds to the row how a point (w = 1) or a direction (w = 0) of a segment moves `along`."""
    row, frames, axes = sums.row, sums.frames, sums.axes
    for axis in range(3):
        row[axis] += w * along[axis]
    for hinge in range(joints.SIZE - 3):
        if joints.MOVES[segment, hinge]:
            pivot = joints.HINGE_SEGMENTS[hinge]
            x, y = point[0] - w * frames[pivot, 0, 3], point[1] - w * frames[pivot, 1, 3]
            z = point[2] - w * frames[pivot, 2, 3]
            row[3 + hinge] += (
                axes[hinge, 0] * (y * along[2] - z * along[1])
                + axes[hinge, 1] * (z * along[0] - x * along[2])
                + axes[hinge, 2] * (x * along[1] - y * along[0])
            )


@compiled_lean
def _commit(sums: Sums, residual: float, weight: float) -> float:
    """Adds the row to the normal equations, clears it, and returns its cost."""
    row, used, hessian, count = sums.row, sums.used, sums.hessian, 0
    for index in range(joints.SIZE):
        if row[index] != 0.0:
            used[count] = index
            count += 1
    for first in range(count):
        slope = weight * weight * row[used[first]]
        sums.gradient[used[first]] += slope * residual
        for second in range(first + 1):
            hessian[used[first], used[second]] += slope * row[used[second]]
    row.fill(0.0)
    return (weight * residual) ** 2


@compiled_lean
def _unit(axis: int, length: float) -> Vector:
    return length * (axis == 0), length * (axis == 1), length * (axis == 2)


@compiled_lean
def _aims(aims: Array, firmness: float, sums: Sums) -> float:
    cost = 0.0
    for aim in aims:
        point = _placed(sums.frames, int(aim[0]), aim[1], aim[2], aim[3], aim[4])
        for axis in range(3):
            _pull(sums, int(aim[0]), point, aim[4], _unit(axis, 1.0))
            cost += _commit(sums, point[axis] - aim[5 + axis], firmness * aim[8])
    return cost


@compiled_lean
def _obstacles(setting: Setting, firmness: float, sums: Sums) -> float:
    probes, solids, cost, first = setting.probes, setting.solids, 0.0, 0
    while first < len(probes):
        # The probes of one segment are tested against a solid only if it is near that segment.
        segment, last, spread = int(probes[first, 0]), first, 0.0
        while last < len(probes) and probes[last, 0] == segment:
            x, y = probes[last, 1] - probes[first, 1], probes[last, 2] - probes[first, 2]
            z = probes[last, 3] - probes[first, 3]
            spread = max(spread, math.sqrt(x * x + y * y + z * z) + probes[last, 4])
            last += 1
        x, y, z = _point(sums.frames, probes, first)
        for solid in range(len(solids)):
            if shapes.solid_distance(solids, solid, x, y, z)[0] > spread + shapes.TRUNK_MARGIN:
                continue
            for probe in range(first, last):
                point = _point(sums.frames, probes, probe)
                gap, u, v, w = shapes.solid_distance(solids, solid, point[0], point[1], point[2])
                gap -= probes[probe, 4]
                if gap < probes[probe, 5]:
                    _pull(sums, segment, point, 1.0, (u, v, w))
                    cost += _commit(sums, gap - probes[probe, 5], firmness * _CONTACT_WEIGHT)
                    if -gap > sums.worst[0]:
                        sums.worst[0], sums.worst[1] = -gap, solid
        first = last
    return cost


@compiled_lean
def _own_body(probes: Array, firmness: float, sums: Sums) -> float:
    capsules, ends, cost = shapes.CAPSULES, sums.ends, 0.0
    for index in range(len(capsules)):
        ends[index, 0], ends[index, 1], ends[index, 2] = _point(sums.frames, capsules, index)
        x, y = capsules[index, 4] - capsules[index, 1], capsules[index, 5] - capsules[index, 2]
        z = capsules[index, 6] - capsules[index, 3]
        along = _placed(sums.frames, int(capsules[index, 0]), x, y, z, 0.0)
        ends[index, 3], ends[index, 4], ends[index, 5] = along
        ends[index, 6] = 1 / (x * x + y * y + z * z)
    for probe in range(len(probes)):
        groups = int(probes[probe, 6])
        if groups == 0:
            continue
        point = _point(sums.frames, probes, probe)
        for index in range(len(capsules)):
            if groups & int(capsules[index, 8]) == 0:
                continue
            x, y, z = (
                point[0] - ends[index, 0],
                point[1] - ends[index, 1],
                point[2] - ends[index, 2],
            )
            share = (x * ends[index, 3] + y * ends[index, 4] + z * ends[index, 5]) * ends[index, 6]
            share = min(max(share, 0.0), 1.0)
            x, y = x - share * ends[index, 3], y - share * ends[index, 4]
            z -= share * ends[index, 5]
            touching = probes[probe, 4] + capsules[index, 7]
            if x * x + y * y + z * z < touching * touching:
                apart = math.sqrt(x * x + y * y + z * z) + 1e-12
                x, y, z = x / apart, y / apart, z / apart
                _pull(sums, int(probes[probe, 0]), point, 1.0, (x, y, z))
                _pull(sums, int(capsules[index, 0]), point, 1.0, (-x, -y, -z))
                cost += _commit(sums, apart - touching, firmness * _CONTACT_WEIGHT)
                if touching - apart > sums.worst[0]:
                    sums.worst[0], sums.worst[1] = touching - apart, -1.0
    return cost


@compiled_lean
def _balance(setting: Setting, firmness: float, sums: Sums) -> float:
    masses, feet, cost = setting.masses, setting.feet, 0.0
    for axis in range(2 if len(masses) else 0):
        # Each foot has three rows, of which the first two are its ankle and its heading.
        middle = feet[0, 5 + axis] + feet[3, 5 + axis]
        off = -(middle + _MID_FOOT * (feet[1, 5 + axis] + feet[4, 5 + axis])) / 2
        for index in range(len(masses)):
            point, share = _point(sums.frames, masses, index), masses[index, 4]
            off += share * point[axis]
            _pull(sums, int(masses[index, 0]), point, 1.0, _unit(axis, share))
        # Both springs as one: its stiffness, and the distance from its point of rest.
        beyond = math.copysign(max(abs(off) - _SUPPORT[axis], 0.0), off)
        hard, soft = (firmness * _BALANCE_WEIGHT) ** 2 * (beyond != 0), _POISE_WEIGHT**2
        _commit(sums, (hard * beyond + soft * off) / (hard + soft), math.sqrt(hard + soft))
        cost += hard * beyond * beyond + soft * off * off
    return cost
