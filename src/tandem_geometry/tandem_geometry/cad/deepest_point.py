"""Branch and bound for the point of a surface that is deepest in a solid.

A patch that is clear of the solid once it is moved by the depth found so far, in any direction,
holds no deeper point.
"""

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.cad import box_tree, crossings
from tandem_geometry.cad.box_tree import Box, Tree
from tandem_geometry.compiled import compiled_lean

PRECISION = 1.5e-6  # metres, or this share of the depth if that is more:
RELATIVE_PRECISION = 0.005
CORNERS = 24  # of a piece of a triangle
PIECES = 96  # that may wait


@compiled_lean
def deepest(
    one: Tree,
    pose: Array,
    other: Tree,
    escape: Vector,
    best: float,
    enough: float,
    nodes: Array,
    pieces: Array,
    counts: Array,
) -> float:
    """The depth of one's surface in the other, if that is more than `best`.

    It stops once that is above `enough`. `escape` is a likely direction out.
    """
    nodes[0], waiting, enough = 0, 1, max(enough, best)
    while waiting and best <= enough:
        waiting -= 1
        node = nodes[waiting]
        box = box_tree.placed_box(pose, box_tree.box_of(one.boxes, node))
        if _is_clear(other, box, pieces[0, :0], box[3], v.times(slack(best), escape)):
            continue
        if _is_clear(other, box, pieces[0, :0], box[3], v.times(-slack(best), box[2])):
            continue
        link = one.links[node]
        if link >= 0:
            nodes[waiting], nodes[waiting + 1] = link, link + 1
            waiting += 2
            continue
        for corner in range(3):
            v.store(v.placed(pose, box_tree.row(one.triangles, ~link, corner)), pieces[0, corner])
        best = _deepest_of_triangle(other, box[2], escape, best, enough, pieces, counts)
    return best


@compiled_lean
def slack(best: float) -> float:
    return best + max(PRECISION, RELATIVE_PRECISION * best)


@compiled_lean
def _deepest_of_triangle(
    other: Tree,
    normal: Vector,
    escape: Vector,
    best: float,
    enough: float,
    pieces: Array,
    counts: Array,
) -> float:
    """Cuts the triangle in `pieces[0]` into convex pieces until none can hold a deeper point."""
    counts[0], waiting = 3, 1
    while waiting and best <= enough:
        waiting -= 1
        piece = pieces[waiting, : counts[waiting]]
        box, middle = _box_about(piece, normal)
        if _is_clear(other, box, piece, middle, v.times(slack(best), escape)):
            continue
        if _is_clear(other, box, piece, middle, v.times(-slack(best), normal)):
            continue
        best, inside, way_out = probe(other, middle, best)
        if inside + 2 * v.length(box[4]) <= slack(best):
            continue
        # The piece is likely to be deepest where it is farthest from the nearest surface.
        lowest = v.of(piece[0])
        for corner in range(1, len(piece)):
            if v.dot(v.of(piece[corner]), way_out) < v.dot(lowest, way_out):
                lowest = v.of(piece[corner])
        if inside + v.dot(v.minus(middle, lowest), way_out) > best:
            best = probe(other, lowest, best)[0]
        shift = v.times(slack(best), way_out)
        blocker = crossings.crossed(other, box, piece, shift)
        is_clear = blocker < 0 and not box_tree.contains(other, v.plus(middle, shift))
        if is_clear or waiting + 3 > PIECES or len(piece) == CORNERS:
            continue
        if inside > 0 and _is_near(other, piece, middle, slack(best)):
            continue
        level = v.dot(middle, way_out) + inside - slack(best)
        is_cut = _cut(pieces, counts, waiting, way_out, level + PRECISION / 2, PRECISION / 4)
        if not is_cut and blocker >= 0:
            on_blocker = box_tree.row(other.triangles, blocker, 0)
            facing = box_tree.normal_of(box_tree.corners(other.triangles, blocker))
            # In a corner, the way out of both faces is between their normals.
            between = v.times(slack(best), box_tree.unit(v.plus(way_out, facing)))
            if _is_clear(other, box, piece, middle, between):
                continue
            level = v.dot(v.minus(on_blocker, shift), facing) + PRECISION / 4
            is_cut = _cut(pieces, counts, waiting, facing, level, PRECISION / 8)
        if is_cut or _cut(pieces, counts, waiting, box[0], v.dot(box[3], box[0]), crossings.GRAZE):
            waiting += 2
    return best


@compiled_lean
def probe(other: Tree, point: Vector, best: float) -> tuple[float, float, Vector]:
    """The new best; the point's depth, negative outside; and the direction in which that falls."""
    distance, foot, triangle = box_tree.nearest(other, point, 0.0)
    if distance < crossings.GRAZE:
        return best, 0.0, box_tree.normal_of(box_tree.corners(other.triangles, triangle))
    inside = distance if box_tree.contains(other, point) else -distance
    return max(best, inside), inside, v.times(1 / inside, v.minus(foot, point))


@compiled_lean
def _is_near(other: Tree, piece: Array, within: Vector, distance: float) -> bool:
    """Whether all of the piece is so near one triangle, as it may be under a concave edge."""
    triangle = box_tree.corners(other.triangles, box_tree.nearest(other, within, 0.0)[2])
    for corner in range(len(piece)):
        point = v.of(piece[corner])
        if v.length(v.minus(box_tree.foot_of(triangle, point), point)) > distance:
            return False
    return True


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
    (left, right), (low, high) = crossings.extent(piece, x), crossings.extent(piece, y)
    centre = v.along(middle, (left + right) / 2 - v.dot(middle, x), x)
    centre = v.along(centre, (low + high) / 2 - v.dot(middle, y), y)
    return (x, y, normal, centre, ((right - left) / 2, (high - low) / 2, 0.0)), middle


@compiled_lean
def _cut(pieces: Array, counts: Array, at: int, axis: Vector, level: float, least: float) -> bool:
    """Puts a piece's two sides of a plane in its place and the next, if each is thick enough."""
    count, spare = counts[at], pieces[at + 2]
    low, high = crossings.extent(pieces[at, :count], axis)
    if min(level - low, high - level) < least:
        return False
    for corner in range(count):
        v.store(v.of(pieces[at, corner]), spare[corner])
    for side in range(2):
        sign, kept = 1 - 2 * side, 0
        for corner in range(count):
            start, end = v.of(spare[corner]), v.of(spare[(corner + 1) % count])
            here, there = sign * (v.dot(start, axis) - level), sign * (v.dot(end, axis) - level)
            if here >= 0 and kept < CORNERS:
                v.store(start, pieces[at + side, kept])
                kept += 1
            if here * there < 0 and kept < CORNERS:
                crossing = v.along(start, here / (here - there), v.minus(end, start))
                v.store(crossing, pieces[at + side, kept])
                kept += 1
        counts[at + side] = kept
    return True


@compiled_lean
def _is_clear(other: Tree, box: Box, piece: Array, within: Vector, shift: Vector) -> bool:
    """Whether the piece, or its box if it is empty, is wholly outside once it is shifted."""
    if crossings.crossed(other, box, piece, shift) >= 0:
        return False
    return not box_tree.contains(other, v.plus(within, shift))
