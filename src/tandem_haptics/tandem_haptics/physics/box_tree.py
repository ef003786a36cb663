"""Trees of oriented boxes over features, and whether two boxes meet while one moves."""

import math
from typing import NamedTuple

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.compiled import compiled_lean


class Forest(NamedTuple):
    """A box is its centre, three axes, their half lengths, and then two more lengths: half its
    diagonal, and how much opening it would gain.

    Its links are its first child or -1, and its first and last feature plus one.
    """

    features: Array
    boxes: Array
    links: Array


@compiled_lean
def row(array: Array, index: int, line: int) -> Vector:
    return array[index, line, 0], array[index, line, 1], array[index, line, 2]


@compiled_lean
def halve(start: Array, end: Array, middle: Array, change: Array) -> float:
    """The mean of two poses and half their difference. Returns half the angle between them."""
    squares = 0.0
    for i in range(3):
        for j in range(4):
            middle[i, j], change[i, j] = (
                (end[i, j] + start[i, j]) / 2,
                (end[i, j] - start[i, j]) / 2,
            )
            squares += change[i, j] ** 2 if j < 3 else 0.0
    return math.sqrt(squares / 2)


@compiled_lean
def meet(
    boxes: Array, moving: int, other: int, middle: Array, change: Array, turn: float, margin: float
) -> bool:
    """False if one of the fifteen axes parts the boxes for the whole of a move; see `halve`."""
    frame = row(boxes, other, 1), row(boxes, other, 2), row(boxes, other, 3)
    own, half, sides = row(boxes, moving, 0), row(boxes, other, 4), row(boxes, moving, 4)
    margin += turn * boxes[moving, 5, 0]
    at = _within(frame, v.minus(v.placed(middle, own), row(boxes, other, 0)))
    way = _within(frame, v.placed(change, own))
    x = _within(frame, v.turned(middle, row(boxes, moving, 1)))
    y = _within(frame, v.turned(middle, row(boxes, moving, 2)))
    z = _within(frame, v.turned(middle, row(boxes, moving, 3)))
    ax, ay, az = _sizes(x), _sizes(y), _sizes(z)
    reach = v.along(v.along(v.along(half, sides[0], ax), sides[1], ay), sides[2], az)
    gaps = v.minus(v.minus(_sizes(at), _sizes(way)), reach)
    if gaps[0] > margin or gaps[1] > margin or gaps[2] > margin:
        return False
    if (
        _gap(x, at, way) > margin + sides[0] + v.dot(ax, half)
        or _gap(y, at, way) > margin + sides[1] + v.dot(ay, half)
        or _gap(z, at, way) > margin + sides[2] + v.dot(az, half)
    ):
        return False
    return not (
        _parts_across(z, at, way, half, v.along(v.times(sides[0], ay), sides[1], ax), margin)
        or _parts_across(y, at, way, half, v.along(v.times(sides[0], az), sides[2], ax), margin)
        or _parts_across(x, at, way, half, v.along(v.times(sides[1], az), sides[2], ay), margin)
    )


@compiled_lean
def _within(frame: tuple[Vector, Vector, Vector], way: Vector) -> Vector:
    return v.dot(frame[0], way), v.dot(frame[1], way), v.dot(frame[2], way)


@compiled_lean
def _sizes(way: Vector) -> Vector:
    return abs(way[0]), abs(way[1]), abs(way[2])


@compiled_lean
def _gap(axis: Vector, at: Vector, way: Vector) -> float:
    return abs(v.dot(axis, at)) - abs(v.dot(axis, way))


@compiled_lean
def _parts_across(
    axis: Vector, at: Vector, way: Vector, half: Vector, reach: Vector, margin: float
) -> bool:
    """Along the three directions that are square to `axis` and to one of the standing box's."""
    x, y, z = _sizes(axis)
    gaps = v.minus(v.minus(_sizes(v.cross(axis, at)), _sizes(v.cross(axis, way))), reach)
    return (
        gaps[0] > margin + half[1] * z + half[2] * y
        or gaps[1] > margin + half[0] * z + half[2] * x
        or gaps[2] > margin + half[0] * y + half[1] * x
    )
