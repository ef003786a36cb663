"""Where a solid that is lowered along a straight line first meets another."""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.cad import box_tree
from tandem_geometry.cad.box_tree import Box, Tree
from tandem_geometry.compiled import compiled_lean

_UPRIGHT = 1e-4  # radians: a face that leans less is a wall, and bears nothing
_SAME_HEIGHT = 1e-7  # metres


@dataclass(frozen=True)
class Landing:
    """`lift` is along the line from the given pose, and -inf if nothing is in the way."""

    lift: float
    normal: Array  # of the contact, out of the fixed solid


def landing(
    moving: Tree, pose: Array, fixed: Tree, axis: Array, graze: float, start: float = np.inf
) -> Landing:
    """`moving` comes down along `-axis`, from `start` above its `pose` in the other's frame.

    It brushes past whatever reaches less than `graze` into its way from the side.
    """
    nodes = np.empty((box_tree.STACK, 2), np.int64)
    pose, up = np.ascontiguousarray(pose, float), tuple(np.asarray(axis, float))
    lift, normal = _land(moving, pose, fixed, up, float(graze), float(start), nodes)
    return Landing(lift, np.array(normal))


@compiled_lean
def _land(
    moving: Tree, pose: Array, fixed: Tree, up: Vector, graze: float, start: float, nodes: Array
) -> tuple[float, Vector]:
    best, normal = -np.inf, up
    nodes[0, 0], nodes[0, 1], waiting = 0, 0, 1
    while waiting:
        waiting -= 1
        one, other = nodes[waiting, 0], nodes[waiting, 1]
        a = box_tree.placed_box(pose, box_tree.box_of(moving.boxes, one))
        b = box_tree.box_of(fixed.boxes, other)
        link, other_link = moving.links[one], fixed.links[other]
        if link < 0 and v.dot(a[2], up) > -_UPRIGHT:
            continue
        if other_link < 0 and v.dot(b[2], up) < _UPRIGHT:
            continue
        if _highest_meeting(a, b, up, graze) <= best + _SAME_HEIGHT:
            continue
        if link < 0 and other_link < 0:
            upper = box_tree.placed(pose, box_tree.corners(moving.triangles, ~link))
            lift, axis = _touch(upper, box_tree.corners(fixed.triangles, ~other_link), up, graze)
            if best < lift <= start:
                best, normal = lift, axis
            continue
        # The lower half of the moving solid, or the upper of the fixed, is looked at first.
        opens_moving = other_link < 0 or (link >= 0 and _girth(a, up) > _girth(b, up))
        boxes, first = (moving.boxes, link) if opens_moving else (fixed.boxes, other_link)
        rise = v.minus(box_tree.row(boxes, first + 1, 3), box_tree.row(boxes, first, 3))
        swap = int((-v.dot(v.turned(pose, rise), up) if opens_moving else v.dot(rise, up)) < 0)
        for child in range(2):
            nodes[waiting, 0] = first + (child ^ swap) if opens_moving else one
            nodes[waiting, 1] = other if opens_moving else first + (child ^ swap)
            waiting += 1
    return best, normal


@compiled_lean
def _girth(box: Box, up: Vector) -> float:
    """Its size as seen along the line, with a little for its height."""
    girth = 0.0
    for number in range(3):
        girth += box[4][number] * (1.05 - abs(v.dot(box[number], up)))
    return girth


@compiled_lean
def _highest_meeting(a: Box, b: Box, up: Vector, graze: float) -> float:
    """No less than the greatest lift of `a` at which the boxes meet."""
    offset = v.minus(b[3], a[3])
    highest = v.dot(offset, up) + box_tree.reach(a, up) + box_tree.reach(b, up)
    for number in range(6):
        axis = a[number] if number < 3 else b[number - 3]
        rate = v.dot(axis, up)
        if abs(rate) > _UPRIGHT:
            both = box_tree.reach(a, axis) + box_tree.reach(b, axis)
            highest = min(highest, v.dot(offset, axis) / rate + both / abs(rate))
        side = v.cross(axis, up)
        overlap = box_tree.reach(a, side) + box_tree.reach(b, side) - abs(v.dot(offset, side))
        if overlap < graze * v.length(side) - 1e-12:
            return -np.inf
    return highest


@compiled_lean
def _touch(
    a: tuple[Vector, Vector, Vector], b: tuple[Vector, Vector, Vector], up: Vector, graze: float
) -> tuple[float, Vector]:
    """The greatest lift of `a` at which the triangles meet, and the normal there."""
    for number in range(6):
        triangle = a if number < 3 else b
        edge = v.minus(triangle[(number + 1) % 3], triangle[number % 3])
        side = box_tree.unit(v.cross(edge, up))
        (low, high), (other_low, other_high) = box_tree.extent(a, side), box_tree.extent(b, side)
        if min(high - other_low, other_high - low) < graze:
            return -np.inf, up
    lift, normal = np.inf, up
    for number in range(11):
        if number < 2:
            axis = box_tree.normal_of(a if number else b)
        else:
            one, other = number % 3, (number - 2) // 3
            edge, other_edge = (
                v.minus(a[(one + 1) % 3], a[one]),
                v.minus(b[(other + 1) % 3], b[other]),
            )
            axis = box_tree.unit(v.cross(edge, other_edge))
        rate = v.dot(axis, up)
        if abs(rate) > _UPRIGHT / 2:
            axis = v.times(1.0 if rate > 0 else -1.0, axis)
            apart = (box_tree.extent(b, axis)[1] - box_tree.extent(a, axis)[0]) / abs(rate)
            if apart < lift - _SAME_HEIGHT / 100:
                lift, normal = apart, axis
    return lift, normal
