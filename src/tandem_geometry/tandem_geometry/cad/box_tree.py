"""A tree of oriented boxes over triangles, which need not share their edges.

Boxes lie along the surface, so that they stay thin about long triangles at any slant.
"""

from typing import NamedTuple

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.compiled import compiled_lean

# Three unit axes, of which the last is the surface's mean normal; the centre; half of each side.
Box = tuple[Vector, Vector, Vector, Vector, Vector]
STACK = 256  # nodes that a walk through two trees may have waiting
_DEEPEST = 60  # from here on, nodes are halved by count
_BEND = 8.0  # how much more a spread of normals counts than one of places: it makes boxes thick


class Tree(NamedTuple):
    """`links` has each node's first child, which the second follows, or else `~triangle`."""

    triangles: Array  # (n, 3, 3)
    boxes: Array  # (2n - 1, 5, 3), each a Box
    links: Array
    stack: Array


def tree_of(vertices: Array, faces: Array) -> Tree:
    """Triangles without area are left out."""
    triangles = np.asarray(vertices, float)[faces]
    edges = np.roll(triangles, -1, axis=1) - triangles
    spans = np.cross(edges[:, 0], edges[:, 1])
    squares, areas = (edges**2).sum(axis=2), np.linalg.norm(spans, axis=1)
    kept = np.flatnonzero(areas > 1e-10 * squares.max(axis=1))
    if not len(kept):
        raise ValueError("a body needs a triangle with an area")
    longest = squares[kept].argmax(axis=1)
    sides = edges[kept, longest]
    traits = np.c_[triangles[kept, longest] + sides / 2, spans[kept] / areas[kept, None]]
    nodes = 2 * len(kept) - 1
    links, stack = np.empty(nodes, np.int64), np.empty(STACK, np.int64)
    tree = Tree(triangles[kept], np.empty((nodes, 5, 3)), links, stack)
    _grow(tree, spans[kept], sides, traits, np.arange(len(kept)), np.zeros((nodes, 3), np.int64))
    return tree


@compiled_lean
def _grow(
    tree: Tree, spans: Array, sides: Array, traits: Array, order: Array, ranges: Array
) -> None:
    """`traits` has each triangle's place and normal, and `ranges` each node's part of `order`."""
    ranges[0, 1], count = len(order), 1
    for node in range(len(tree.links)):
        start, stop, level = ranges[node, 0], ranges[node, 1], ranges[node, 2]
        size = _enclose(tree.triangles, spans, sides, order[start:stop], tree.boxes[node])
        if stop - start == 1:
            tree.links[node] = ~order[start]
            continue
        middle = start + _divide(traits, order[start:stop], _BEND * size)
        if middle in (start, stop) or level > _DEEPEST:
            middle = (start + stop) // 2
        ranges[count, 0], ranges[count, 1], ranges[count, 2] = start, middle, level + 1
        ranges[count + 1, 0], ranges[count + 1, 1], ranges[count + 1, 2] = middle, stop, level + 1
        tree.links[node] = count
        count += 2


@compiled_lean
def _enclose(triangles: Array, spans: Array, sides: Array, members: Array, box: Array) -> float:
    """Fills in the box, and gives half of its diagonal."""
    normal, area = (0.0, 0.0, 0.0), 0.0
    for member in members:
        normal = v.plus(normal, v.of(spans[member]))
        area += v.length(v.of(spans[member]))
    if v.length(normal) < 0.01 * area:
        normal = v.of(spans[members[0]])
    normal = unit(normal)
    side = v.cross(normal, (1.0, 0.0, 0.0) if abs(normal[0]) < 0.6 else (0.0, 1.0, 0.0))
    longest = 1e-24
    for member in members:
        across = v.cross(normal, v.of(sides[member]))
        if v.dot(across, across) > longest:
            side, longest = across, v.dot(across, across)
    v.store(unit(v.cross(side, normal)), box[0])
    v.store(v.cross(normal, v.of(box[0])), box[1])
    v.store(normal, box[2])
    centre = (0.0, 0.0, 0.0)
    for row in range(3):
        axis, low, high = v.of(box[row]), np.inf, -np.inf
        for member in members:
            least, most = extent(corners(triangles, member), axis)
            low, high = min(low, least), max(high, most)
        centre = v.along(centre, (low + high) / 2, axis)
        box[4, row] = (high - low) / 2
    v.store(centre, box[3])
    return v.length(v.of(box[4]))


@compiled_lean
def _divide(traits: Array, members: Array, size: float) -> int:
    """Puts first those below the mean of the trait that varies most, and counts them."""
    chosen, widest, limit = 0, -1.0, 0.0
    for trait in range(6):
        total, squares = 0.0, 0.0
        for member in members:
            offset = traits[member, trait] - traits[members[0], trait]
            total, squares = total + offset, squares + offset * offset
        spread = (squares - total * total / len(members)) * (1.0 if trait < 3 else size * size)
        if spread > widest:
            chosen, widest = trait, spread
            limit = traits[members[0], trait] + total / len(members)
    count = 0
    for place in range(len(members)):
        if traits[members[place], chosen] < limit:
            members[place], members[count] = members[count], members[place]
            count += 1
    return count


@compiled_lean
def unit(a: Vector) -> Vector:
    return v.times(1 / max(v.length(a), 1e-300), a)


@compiled_lean
def row(values: Array, item: int, number: int) -> Vector:
    return values[item, number, 0], values[item, number, 1], values[item, number, 2]


@compiled_lean
def corners(triangles: Array, item: int) -> tuple[Vector, Vector, Vector]:
    return row(triangles, item, 0), row(triangles, item, 1), row(triangles, item, 2)


@compiled_lean
def placed(pose: Array, triangle: tuple[Vector, Vector, Vector]) -> tuple[Vector, Vector, Vector]:
    return v.placed(pose, triangle[0]), v.placed(pose, triangle[1]), v.placed(pose, triangle[2])


@compiled_lean
def normal_of(triangle: tuple[Vector, Vector, Vector]) -> Vector:
    return unit(v.cross(v.minus(triangle[1], triangle[0]), v.minus(triangle[2], triangle[0])))


@compiled_lean
def extent(triangle: tuple[Vector, Vector, Vector], axis: Vector) -> tuple[float, float]:
    a, b, c = v.dot(triangle[0], axis), v.dot(triangle[1], axis), v.dot(triangle[2], axis)
    return min(a, min(b, c)), max(a, max(b, c))


@compiled_lean
def box_of(boxes: Array, node: int) -> Box:
    x, y, z = corners(boxes, node)
    return x, y, z, row(boxes, node, 3), row(boxes, node, 4)


@compiled_lean
def placed_box(pose: Array, box: Box) -> Box:
    x, y, z = v.turned(pose, box[0]), v.turned(pose, box[1]), v.turned(pose, box[2])
    return x, y, z, v.placed(pose, box[3]), box[4]


@compiled_lean
def reach(box: Box, axis: Vector) -> float:
    """Half of the box's extent along the axis."""
    x, y, z = abs(v.dot(box[0], axis)), abs(v.dot(box[1], axis)), abs(v.dot(box[2], axis))
    return v.dot(box[4], (x, y, z))


@compiled_lean
def nearest(tree: Tree, point: Vector, enough: float) -> tuple[float, Vector, int]:
    """The distance to the surface, the point there and its triangle, or any within `enough`."""
    best, found, triangle = np.inf, point, 0
    tree.stack[0], waiting = 0, 1
    while waiting and best > enough:
        waiting -= 1
        node = tree.stack[waiting]
        if _box_distance(tree.boxes, node, point) >= best - 1e-9:
            continue
        link = tree.links[node]
        if link < 0:
            foot = foot_of(corners(tree.triangles, ~link), point)
            distance = v.length(v.minus(foot, point))
            if distance < best:
                best, found, triangle = distance, foot, ~link
            continue
        first, second = link, link + 1
        if _box_distance(tree.boxes, second, point) < _box_distance(tree.boxes, first, point):
            first, second = second, first
        tree.stack[waiting], tree.stack[waiting + 1] = second, first
        waiting += 2
    return best, found, triangle


@compiled_lean
def lowest_corner(tree: Tree, up: Vector, near: Vector, slope: float) -> Vector:
    """Each counts as higher by `slope` times its distance from `near`."""
    best, found = np.inf, near
    tree.stack[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        node = tree.stack[waiting]
        if _least_height(tree.boxes, node, up, near, slope) >= best - 1e-7:
            continue
        link = tree.links[node]
        if link < 0:
            for corner in corners(tree.triangles, ~link):
                height = v.dot(corner, up) + slope * v.length(v.minus(corner, near))
                if height < best:
                    best, found = height, corner
            continue
        first = _least_height(tree.boxes, link, up, near, slope)
        swap = int(_least_height(tree.boxes, link + 1, up, near, slope) < first)
        tree.stack[waiting], tree.stack[waiting + 1] = link + 1 - swap, link + swap
        waiting += 2
    return found


@compiled_lean
def _least_height(boxes: Array, node: int, up: Vector, near: Vector, slope: float) -> float:
    box = box_of(boxes, node)
    return v.dot(box[3], up) - reach(box, up) + slope * _box_distance(boxes, node, near)


@compiled_lean
def _box_distance(boxes: Array, node: int, point: Vector) -> float:
    offset, square = v.minus(point, row(boxes, node, 3)), 0.0
    for axis in range(3):
        beyond = max(0.0, abs(v.dot(offset, row(boxes, node, axis))) - boxes[node, 4, axis])
        square += beyond * beyond
    return float(np.sqrt(square))


@compiled_lean
def foot_of(triangle: tuple[Vector, Vector, Vector], point: Vector) -> Vector:
    """The triangle's point that is nearest."""
    normal = normal_of(triangle)
    found, best = v.along(point, v.dot(v.minus(triangle[0], point), normal), normal), np.inf
    for corner in range(3):
        start = triangle[corner]
        edge, offset = v.minus(triangle[(corner + 1) % 3], start), v.minus(point, start)
        if v.dot(v.cross(edge, offset), normal) < 0:
            foot = v.along(start, min(1.0, max(0.0, v.dot(offset, edge) / v.dot(edge, edge))), edge)
            distance = v.length(v.minus(foot, point))
            if distance < best:
                found, best = foot, distance
    return found


@compiled_lean
def contains(tree: Tree, point: Vector) -> bool:
    """A ray from outside may slip in through a seam, so two must leave the solid."""
    for ray in ((0.5377, 0.3188, 0.7805), (-0.7254, 0.6715, -0.1511)):
        if _winding(tree, point, ray) <= 0:
            return False
    return True


@compiled_lean
def _winding(tree: Tree, start: Vector, ray: Vector) -> int:
    """How many more times the ray leaves the solid than it enters."""
    tree.stack[0], waiting, count = 0, 1, 0
    while waiting:
        waiting -= 1
        node = tree.stack[waiting]
        link = tree.links[node]
        if link < 0:
            a, b, c = corners(tree.triangles, ~link)
            a, b, c = v.minus(a, start), v.minus(b, start), v.minus(c, start)
            side = 1 if v.dot(v.cross(a, b), c) > 0 else -1
            first, second = side * v.dot(v.cross(a, b), ray), side * v.dot(v.cross(b, c), ray)
            if first > 0 and second > 0 and side * v.dot(v.cross(c, a), ray) > 0:
                count += side
            continue
        offset, enters, leaves = v.minus(row(tree.boxes, node, 3), start), 0.0, np.inf
        for number in range(3):
            axis = row(tree.boxes, node, number)
            rate = 1 / (v.dot(axis, ray) + 1e-30)
            middle, half = v.dot(offset, axis) * rate, tree.boxes[node, 4, number] + 1e-10
            enters = max(enters, middle - half * abs(rate))
            leaves = min(leaves, middle + half * abs(rate))
        if enters <= leaves:
            tree.stack[waiting], tree.stack[waiting + 1] = link, link + 1
            waiting += 2
    return count
