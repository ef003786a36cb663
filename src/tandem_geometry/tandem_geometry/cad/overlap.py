"""How deep two solids are in each other, from their triangles alone.

The depth is the greatest distance from a point on one's surface, inside the other, to the other's
surface. It is found by branch and bound: a patch that is clear of the other solid once it is moved
by the depth found so far holds no deeper point.
"""

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.cad import box_tree
from tandem_geometry.cad.box_tree import Box, Tree
from tandem_geometry.compiled import compiled_lean

PRECISION = 1e-6  # metres, or this share of the depth if that is more:
RELATIVE_PRECISION = 0.005
_GRAZE = 1e-9  # metres by which a point must be beyond a plane to count as that
_CORNERS = 24  # of a piece of a triangle
_PIECES = 96  # that may wait


class Body:
    """A solid whose `faces` turn outwards. Seams and overlapping shells do no harm."""

    def __init__(self, vertices: Array, faces: Array) -> None:
        self.tree = box_tree.tree_of(vertices, faces)
        # Where two surfaces coincide, only a point below them shows that the solids do.
        first, second, third = self.tree.triangles.transpose(1, 0, 2)
        spans = np.cross(second - first, third - first)
        largest = np.linalg.norm(spans, axis=1).argmax()
        start = self.tree.triangles[largest].mean(axis=0)
        inwards = -spans[largest] / np.linalg.norm(spans[largest])
        step = float(np.linalg.norm(self.tree.boxes[0, 4]))
        while step > PRECISION:
            if box_tree.nearest(self.tree, tuple(start + step * inwards), 0.0)[0] > 0.99 * step:
                break
            step *= 0.7
        self.core: Vector = tuple(start + step * inwards)


def depth(a: Body, pose_a: Array, b: Body, pose_b: Array) -> float:
    """In metres; 0 if the bodies are apart, or touch to within `PRECISION`."""
    return _depth(a, pose_a, b, pose_b, 0.0, np.inf)


def overlaps(a: Body, pose_a: Array, b: Body, pose_b: Array, allowed: float = 0.0) -> bool:
    """Whether the depth is above `allowed`. It stops at the first point that shows it."""
    return _depth(a, pose_a, b, pose_b, allowed, allowed) > allowed


def _depth(a: Body, pose_a: Array, b: Body, pose_b: Array, least: float, enough: float) -> float:
    a_in_b = np.ascontiguousarray(np.linalg.solve(pose_b, pose_a), float)
    pieces, counts = np.empty((_PIECES, _CORNERS, 3)), np.empty(_PIECES, np.int64)
    nodes = np.empty(box_tree.STACK, np.int64)
    found = max(float(least), PRECISION / 2)
    for one, other, pose in (a, b, a_in_b), (b, a, np.ascontiguousarray(np.linalg.inv(a_in_b))):
        found = _deepest(one.tree, pose, other.tree, found, float(enough), nodes, pieces, counts)
    if found <= max(least, PRECISION / 2):
        found = _probe(b.tree, v.placed(a_in_b, a.core), found)[0]
    return found if found > PRECISION / 2 else 0.0


@compiled_lean
def _deepest(
    one: Tree,
    pose: Array,
    other: Tree,
    best: float,
    enough: float,
    nodes: Array,
    pieces: Array,
    counts: Array,
) -> float:
    """The depth of one's surface in the other, if that is more than `best`."""
    nodes[0], waiting, enough = 0, 1, max(enough, best)
    while waiting and best <= enough:
        waiting -= 1
        node = nodes[waiting]
        box = box_tree.placed_box(pose, box_tree.box_of(one.boxes, node))
        if _is_clear(other, box, v.times(-_slack(best), box[2])):
            continue
        link = one.links[node]
        if link >= 0:
            nodes[waiting], nodes[waiting + 1] = link, link + 1
            waiting += 2
            continue
        for corner in range(3):
            v.store(v.placed(pose, box_tree.row(one.triangles, ~link, corner)), pieces[0, corner])
        best = _deepest_of_triangle(other, box[2], best, enough, pieces, counts)
    return best


@compiled_lean
def _slack(best: float) -> float:
    return best + max(PRECISION, RELATIVE_PRECISION * best)


@compiled_lean
def _deepest_of_triangle(
    other: Tree, normal: Vector, best: float, enough: float, pieces: Array, counts: Array
) -> float:
    """Cuts the triangle in `pieces[0]` into convex pieces until none can hold a deeper point."""
    counts[0], waiting = 3, 1
    while waiting and best <= enough:
        waiting -= 1
        piece = pieces[waiting, : counts[waiting]]
        box, middle = _box_about(piece, normal)
        inwards = v.times(-_slack(best), normal)
        if _crossed(other, box, piece, inwards) < 0 and not box_tree.contains(
            other, v.plus(middle, inwards)
        ):
            continue
        best, inside, way_out = _probe(other, middle, best)
        if inside + 2 * v.length(box[4]) <= _slack(best):
            continue
        # The piece is likely to be deepest where it is farthest from the nearest surface.
        lowest = v.of(piece[0])
        for corner in range(1, len(piece)):
            if v.dot(v.of(piece[corner]), way_out) < v.dot(lowest, way_out):
                lowest = v.of(piece[corner])
        if inside + v.dot(v.minus(middle, lowest), way_out) > best:
            best = _probe(other, lowest, best)[0]
        shift = v.times(_slack(best), way_out)
        blocker = _crossed(other, box, piece, shift)
        is_clear = blocker < 0 and not box_tree.contains(other, v.plus(middle, shift))
        if is_clear or waiting + 3 > _PIECES or len(piece) == _CORNERS:
            continue
        level = v.dot(middle, way_out) + inside - _slack(best)
        is_cut = _cut(pieces, counts, waiting, way_out, level + PRECISION / 2, PRECISION / 4)
        if not is_cut and blocker >= 0:
            triangle = box_tree.corners(other.triangles, blocker)
            across = box_tree.normal_of(triangle)
            level = v.dot(v.minus(triangle[0], shift), across)
            is_cut = _cut(pieces, counts, waiting, across, level, PRECISION / 4)
        if is_cut or _cut(pieces, counts, waiting, box[0], v.dot(box[3], box[0]), _GRAZE):
            waiting += 2
    return best


@compiled_lean
def _probe(other: Tree, point: Vector, best: float) -> tuple[float, float, Vector]:
    """The new best; the point's depth, negative outside; and the direction in which that falls."""
    distance, foot, triangle = box_tree.nearest(other, point, 0.0)
    if distance < _GRAZE:
        return best, 0.0, box_tree.normal_of(box_tree.corners(other.triangles, triangle))
    inside = distance if box_tree.contains(other, point) else -distance
    return max(best, inside), inside, v.times(1 / inside, v.minus(foot, point))


@compiled_lean
def _box_about(piece: Array, normal: Vector) -> tuple[Box, Vector]:
    """A flat box whose first axis is along the longest chord, and a point within the piece."""
    chord, middle = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    for first in range(len(piece)):
        middle = v.along(middle, 1 / len(piece), v.of(piece[first]))
        for second in range(first):
            offset = v.minus(v.of(piece[first]), v.of(piece[second]))
            if v.dot(offset, offset) > v.dot(chord, chord):
                chord = offset
    x = box_tree.unit(chord)
    y = v.cross(normal, x)
    (left, right), (low, high) = _extent(piece, x), _extent(piece, y)
    centre = v.along(middle, (left + right) / 2 - v.dot(middle, x), x)
    centre = v.along(centre, (low + high) / 2 - v.dot(middle, y), y)
    return (x, y, normal, centre, ((right - left) / 2, (high - low) / 2, 0.0)), middle


@compiled_lean
def _extent(piece: Array, axis: Vector) -> tuple[float, float]:
    low, high = np.inf, -np.inf
    for corner in range(len(piece)):
        height = v.dot(v.of(piece[corner]), axis)
        low, high = min(low, height), max(high, height)
    return low, high


@compiled_lean
def _cut(pieces: Array, counts: Array, at: int, axis: Vector, level: float, least: float) -> bool:
    """Puts a piece's two sides of a plane in its place and the next, if each is thick enough."""
    count, spare = counts[at], pieces[at + 2]
    low, high = _extent(pieces[at, :count], axis)
    if min(level - low, high - level) < least:
        return False
    for corner in range(count):
        v.store(v.of(pieces[at, corner]), spare[corner])
    for side in range(2):
        sign, kept = 1 - 2 * side, 0
        for corner in range(count):
            start, end = v.of(spare[corner]), v.of(spare[(corner + 1) % count])
            here, there = sign * (v.dot(start, axis) - level), sign * (v.dot(end, axis) - level)
            if here >= 0 and kept < _CORNERS:
                v.store(start, pieces[at + side, kept])
                kept += 1
            if here * there < 0 and kept < _CORNERS:
                crossing = v.along(start, here / (here - there), v.minus(end, start))
                v.store(crossing, pieces[at + side, kept])
                kept += 1
        counts[at + side] = kept
    return True


@compiled_lean
def _is_clear(other: Tree, box: Box, shift: Vector) -> bool:
    """Whether the box, once shifted, is wholly outside."""
    if _crossed(other, box, other.triangles[0, :0], shift) >= 0:
        return False
    return not box_tree.contains(other, v.plus(box[3], shift))


@compiled_lean
def _crossed(other: Tree, box: Box, piece: Array, shift: Vector) -> int:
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
        if abs(v.dot(offset, b[number])) > b[4][number] + box_tree.reach(a, b[number]) + _GRAZE:
            return True
        if abs(v.dot(offset, a[number])) > a[4][number] + box_tree.reach(b, a[number]) + _GRAZE:
            return True
    axis = v.cross(a[0], b[0])
    return abs(v.dot(offset, axis)) > box_tree.reach(a, axis) + box_tree.reach(b, axis) + _GRAZE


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
        low, high = _extent(piece, axis)
        middle, half = (low + high) / 2 + v.dot(shift, axis), (high - low) / 2
    else:
        middle, half = v.dot(box[3], axis), box_tree.reach(box, axis)
    low, high = box_tree.extent(triangle, axis)
    return low > middle + half + _GRAZE or high < middle - half - _GRAZE
