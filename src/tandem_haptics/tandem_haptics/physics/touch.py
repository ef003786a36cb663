"""Whether a moving vertex meets a face, or a moving edge another.

Features are in the frame of the one that stands. The other goes from the pose `start` to `end`,
each of its points in a straight line. If they come nearer than `near`, `hit` is filled in.
"""

from typing import Any

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.compiled import compiled_lean
from tandem_haptics.physics import box_tree as tree
from tandem_haptics.physics import records

OVERHANG = 1e-6  # metres past a feature's end that still count, so that nothing slips between two
PARALLEL = 1e-4  # radians
# How far a neighbouring edge or face may lean into the contact's plane, as a sine. Where the
# features have crossed already, only those that truly face each other may count.
LEAN_APART, LEAN_CROSSED = 0.3, 0.02


@compiled_lean
def vertex_face(
    features: Array, vertex: int, face: int, start: Array, end: Array, near: float, hit: Any
) -> bool:
    point = tree.row(features, vertex, 0)
    corner, normal = tree.row(features, face, 0), tree.row(features, face, 3)
    first, last = v.placed(start, point), v.placed(end, point)
    before, after = v.dot(normal, v.minus(first, corner)), v.dot(normal, v.minus(last, corner))
    if after >= near or before < -records.RECOVERED:
        return False
    for level in (near, 0.0):
        at = v.along(first, _moment(before, after, level), v.minus(last, first))
        if after < level and _is_over(features, face, at):
            facing = v.turned_back(start, normal)
            for line in range(3, 7):
                if v.dot(facing, tree.row(features, vertex, line)) < -_lean(before):
                    return False
            _fill(hit, records.VERTEX_FACE, vertex, face, point, corner, normal, before, after)
            return True
    return False


@compiled_lean
def edge_edge(
    features: Array, edge: int, other: int, start: Array, end: Array, near: float, hit: Any
) -> bool:
    tail, base = tree.row(features, edge, 0), tree.row(features, other, 0)
    way = v.minus(tree.row(features, edge, 1), tail)
    line = v.minus(tree.row(features, other, 1), base)
    first_way, last_way = v.turned(start, way), v.turned(end, way)
    first, last = v.minus(v.placed(start, tail), base), v.minus(v.placed(end, tail), base)
    apart = v.minus(tree.row(features, other, 3), v.turned(start, tree.row(features, edge, 3)))
    least = PARALLEL * v.length(way) * v.length(line)
    first_normal, last_normal = v.cross(first_way, line), v.cross(last_way, line)
    if v.length(first_normal) < least or v.length(last_normal) < least:
        return False
    before = v.dot(_towards(first_normal, apart), first)
    after = v.dot(_towards(last_normal, apart), last)
    if after >= near or before < -records.RECOVERED:
        return False
    for level in (near, 0.0):
        moment = _moment(before, after, level)
        now = v.along(first, moment, v.minus(last, first))
        now_way = v.along(first_way, moment, v.minus(last_way, first_way))
        across = v.cross(now_way, line)
        square = v.dot(across, across)
        if after >= level or square < least * least:
            continue
        share = v.dot(v.cross(line, now), across) / square
        other_share = v.dot(v.cross(now_way, now), across) / square
        if not (_is_on(share, v.length(way)) and _is_on(other_share, v.length(line))):
            continue
        normal, point = _towards(across, apart), v.along(tail, share, way)
        facing = v.turned_back(start, normal)
        for side in (4, 5):
            if v.dot(normal, tree.row(features, other, side)) > _lean(before):
                return False
            if v.dot(facing, tree.row(features, edge, side)) < -_lean(before):
                return False
        # Edges that are almost parallel swing their normal about, so the point is measured anew.
        before = v.dot(normal, v.minus(v.placed(start, point), base))
        after = v.dot(normal, v.minus(v.placed(end, point), base))
        _fill(hit, records.EDGE_EDGE, edge, other, point, base, normal, before, after)
        return after < near and before >= -records.RECOVERED
    return False


@compiled_lean
def _moment(before: float, after: float, level: float) -> float:
    """The share of the step after which the distance is down to `level`."""
    return 0.0 if before <= level or after >= before else (before - level) / (before - after)


@compiled_lean
def _lean(before: float) -> float:
    return LEAN_APART if before >= 0 else LEAN_CROSSED


@compiled_lean
def _towards(way: Vector, side: Vector) -> Vector:
    return v.times((1.0 if v.dot(way, side) >= 0 else -1.0) / v.length(way), way)


@compiled_lean
def _is_on(share: float, length: float) -> bool:
    return -OVERHANG <= share * length <= length + OVERHANG


@compiled_lean
def _is_over(features: Array, face: int, point: Vector) -> bool:
    for side in range(3):
        arm = v.minus(point, tree.row(features, face, side))
        inwards = tree.row(features, face, 4 + side)
        if v.dot(inwards, arm) < -OVERHANG:
            return False
        # The overhang of two sides would reach far beyond a sharp corner.
        away = v.plus(tree.row(features, face, (side + 2) % 3 + 4), inwards)
        if v.dot(away, arm) < -OVERHANG * v.length(away):
            return False
    return True


@compiled_lean
def _fill(
    hit: Any,
    kind: int,
    feature_a: int,
    feature_b: int,
    point: Vector,
    on_plane: Vector,
    normal: Vector,
    before: float,
    after: float,
) -> None:
    hit.kind, hit.feature_a, hit.feature_b = kind, feature_a, feature_b
    v.store(point, hit.point)
    v.store(on_plane, hit.on_plane)
    v.store(normal, hit.normal)
    hit.before, hit.after = before, after
