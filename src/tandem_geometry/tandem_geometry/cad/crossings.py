"""Whether a surface meets another, a box, or a flat convex piece, which is a row of corners."""

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.cad import box_tree
from tandem_geometry.cad.box_tree import Box, Tree
from tandem_geometry.compiled import compiled_lean

GRAZE = 1e-9  # metres: what is nearer than this meets


@compiled_lean
def crossing_pair(
    one: Tree, pose: Array, other: Tree, order: int, nodes: Array, piece: Array
) -> tuple[int, int]:
    """A triangle of each that meet, with `one` at its pose in the other's frame; or -1 twice.

    The `order`, 0 or 1, is the end from which the trees are searched.
    """
    nodes[0], nodes[1], waiting = 0, 0, 2
    while waiting:
        waiting -= 2
        first, second = nodes[waiting], nodes[waiting + 1]
        a = box_tree.placed_box(pose, box_tree.box_of(one.boxes, first))
        b = box_tree.box_of(other.boxes, second)
        if _are_apart(a, b):
            continue
        link, other_link = one.links[first], other.links[second]
        if link < 0 and other_link < 0:
            for corner in range(3):
                v.store(v.placed(pose, box_tree.row(one.triangles, ~link, corner)), piece[corner])
            if _meets(
                a, piece, (0.0, 0.0, 0.0), box_tree.corners(other.triangles, ~other_link), b[2]
            ):
                return ~link, ~other_link
            continue
        opens_first = other_link < 0 or (link >= 0 and _bulk(a) > _bulk(b))
        for child in range(2):
            nodes[waiting] = link + (child ^ order) if opens_first else first
            nodes[waiting + 1] = second if opens_first else other_link + (child ^ order)
            waiting += 2
    return -1, -1


@compiled_lean
def _bulk(box: Box) -> float:
    """Length counts little, as dividing a bundle of long triangles does not shorten it."""
    x, y, z = box[4]
    return 0.02 * max(x, y) + min(x, y) + 4 * z


@compiled_lean
def crossed(other: Tree, box: Box, piece: Array, shift: Vector) -> int:
    """A triangle that the shifted piece meets, or -1. An empty piece stands for its whole box."""
    box = box[0], box[1], box[2], v.plus(box[3], shift), box[4]
    other.stack[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        node = other.stack[waiting]
        around = box_tree.box_of(other.boxes, node)
        if _are_apart(box, around):
            continue
        link = other.links[node]
        if link >= 0:
            other.stack[waiting], other.stack[waiting + 1] = link, link + 1
            waiting += 2
        elif _meets(box, piece, shift, box_tree.corners(other.triangles, ~link), around[2]):
            return int(~link)
    return -1


@compiled_lean
def _are_apart(a: Box, b: Box) -> bool:
    offset = v.minus(a[3], b[3])
    for number in range(2, -1, -1):
        if abs(v.dot(offset, b[number])) > b[4][number] + box_tree.reach(a, b[number]) + GRAZE:
            return True
        if abs(v.dot(offset, a[number])) > a[4][number] + box_tree.reach(b, a[number]) + GRAZE:
            return True
    axis = v.cross(a[0], b[0])
    return abs(v.dot(offset, axis)) > box_tree.reach(a, axis) + box_tree.reach(b, axis) + GRAZE


@compiled_lean
def _meets(
    box: Box, piece: Array, shift: Vector, triangle: tuple[Vector, Vector, Vector], normal: Vector
) -> bool:
    """Whether no axis separates the triangle from the piece, or from the box if that is empty."""
    count = len(piece)
    if _separates(box, piece, shift, triangle, normal):
        return False
    for number in range(count + 1 if count else 3):
        if number == count or not count:
            edge = box[2] if count else box[number]
            if _separates(box, piece, shift, triangle, edge):
                return False
        else:
            edge = v.minus(v.of(piece[(number + 1) % count]), v.of(piece[number]))
        for corner in range(3):
            axis = v.cross(edge, v.minus(triangle[(corner + 1) % 3], triangle[corner]))
            if _separates(box, piece, shift, triangle, box_tree.unit(axis)):
                return False
    return True


@compiled_lean
def _separates(
    box: Box, piece: Array, shift: Vector, triangle: tuple[Vector, Vector, Vector], axis: Vector
) -> bool:
    if len(piece):
        low, high = extent(piece, axis)
        middle, half = (low + high) / 2 + v.dot(shift, axis), (high - low) / 2
    else:
        middle, half = v.dot(box[3], axis), box_tree.reach(box, axis)
    low, high = box_tree.extent(triangle, axis)
    return low > middle + half + GRAZE or high < middle - half - GRAZE


@compiled_lean
def extent(piece: Array, axis: Vector) -> tuple[float, float]:
    low, high = np.inf, -np.inf
    for corner in range(len(piece)):
        height = v.dot(v.of(piece[corner]), axis)
        low, high = min(low, height), max(high, height)
    return low, high
