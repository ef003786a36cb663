"""Compiled arithmetic on 4x4 poses."""

import math

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.compiled import compiled_lean


@compiled_lean
def column(pose: Array, index: int) -> Vector:
    return pose[0, index], pose[1, index], pose[2, index]


@compiled_lean
def set_column(pose: Array, index: int, values: Vector) -> None:
    pose[0, index], pose[1, index], pose[2, index] = values


@compiled_lean
def copy(pose: Array, out: Array) -> None:
    for index in range(4):
        set_column(out, index, column(pose, index))


@compiled_lean
def seen_from(frame: Array, point: Vector) -> Vector:
    """A point of the parent, in the frame."""
    return v.turned_back(frame, v.minus(point, v.origin(frame)))


@compiled_lean
def relative(frame: Array, pose: Array, out: Array) -> None:
    for index in range(3):
        set_column(out, index, v.turned_back(frame, column(pose, index)))
    set_column(out, 3, seen_from(frame, v.origin(pose)))


@compiled_lean
def compose(frame: Array, pose: Array, out: Array) -> None:
    for index in range(3):
        set_column(out, index, v.turned(frame, column(pose, index)))
    set_column(out, 3, v.placed(frame, v.origin(pose)))


@compiled_lean
def rotated(turn: Vector, way: Vector) -> Vector:
    """By a rotation vector."""
    angle = v.length(turn)
    if angle < 1e-12:
        return way
    axis = v.times(1 / angle, turn)
    across = v.cross(axis, way)
    bent = v.along(way, math.sin(angle), across)
    return v.along(bent, 1 - math.cos(angle), v.cross(axis, across))


@compiled_lean
def advance(pose: Array, center: Vector, velocity: Array, seconds: float, out: Array) -> None:
    """`velocity` is that of the point `center` of the frame, and the spin. `out` may be `pose`."""
    place = v.along(v.placed(pose, center), seconds, v.of(velocity))
    turn = v.times(seconds, spin(velocity))
    x, y = rotated(turn, column(pose, 0)), rotated(turn, column(pose, 1))
    x = v.times(1 / v.length(x), x)
    y = v.along(y, -v.dot(x, y), x)
    y = v.times(1 / v.length(y), y)
    set_column(out, 0, x)
    set_column(out, 1, y)
    set_column(out, 2, v.cross(x, y))
    set_column(out, 3, v.minus(place, v.turned(out, center)))


@compiled_lean
def spin(velocity: Array) -> Vector:
    return velocity[3], velocity[4], velocity[5]


@compiled_lean
def turn_between(pose: Array, goal: Array) -> Vector:
    """The rotation vector, in the parent, that turns `pose` as `goal` is."""
    sine, trace = (0.0, 0.0, 0.0), 0.0
    for index in range(3):
        sine = v.along(sine, 0.5, v.cross(column(pose, index), column(goal, index)))
        trace += v.dot(column(pose, index), column(goal, index))
    size = v.length(sine)
    if size > 1e-9:
        return v.times(math.atan2(size, (trace - 1) / 2) / size, sine)
    if trace > 0:
        return sine
    # Half a turn, whose axis lies midway between any direction and its image.
    for index in range(3):
        axis = v.plus(column(pose, index), column(goal, index))
        if v.length(axis) > 1:
            sine = v.times(math.pi / v.length(axis), axis)
    return sine


@compiled_lean
def set_pose(place: Vector, x: float, y: float, z: float, w: float, out: Array) -> None:
    """From a position and a unit quaternion."""
    set_column(out, 0, (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)))
    set_column(out, 1, (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)))
    set_column(out, 2, (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)))
    set_column(out, 3, place)
