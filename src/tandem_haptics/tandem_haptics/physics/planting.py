"""Builds trees of boxes. Each box is cut in the way that leaves the least volume.

That cuts a shaft into thin strips along its length, which a narrow gap parts from its hole's.
"""

import math
from collections.abc import Sequence

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.compiled import compiled, compiled_lean
from tandem_haptics.physics import box_tree as tree
from tandem_haptics.physics.box_tree import Forest

LEAF = 2  # features at most
DEEPEST = 60  # levels, after which boxes are halved by count
PADDING = 0.1  # of its diagonal, added to each side of a box so that a flat one has a volume too
_JACOBI_TURNS = 12


def plant(groups: Sequence[Array]) -> tuple[Forest, list[int]]:
    """One tree for each group of features, and its root."""
    trees, roots, boxes, features = [], [], 0, 0
    for group in groups:
        grown = Forest(*_grow(np.array(group, order="C")))
        grown.links[grown.links[:, 0] >= 0, 0] += boxes
        grown.links[:, 1:] += features
        trees.append(grown)
        roots.append(boxes)
        boxes, features = boxes + len(grown.boxes), features + len(group)
    return Forest(*(np.concatenate(arrays) for arrays in zip(*trees, strict=True))), roots


@compiled
def _grow(features: Array) -> tuple[Array, Array, Array]:
    """Sorts the features in place."""
    most = 2 * len(features) + 1
    boxes, links = np.zeros((most + 1, 6, 3)), np.empty((most, 3), np.int64)
    levels, work = np.zeros(most, np.int64), np.empty((3, 3))
    links[0, 1], links[0, 2], box, made = 0, len(features), 0, 1
    _fit(features, links[0, 1], links[0, 2], boxes, box, work)
    while box < made:
        first, last = links[box, 1], links[box, 2]
        links[box, 0] = made if last - first > LEAF else -1
        if last - first > LEAF:
            best, least = -1, np.inf
            for way in range(6 if levels[box] < DEEPEST else 0):
                cut = _part(features, first, last, boxes, box, way)
                if first < cut < last:
                    cost = _fit(features, first, cut, boxes, made, work)
                    cost += _fit(features, cut, last, boxes, made, work)
                    best, least = (way, cost) if cost < least else (best, least)
            cut = (first + last) // 2
            if best >= 0:
                cut = _part(features, first, last, boxes, box, best)
            for child, start, end in ((made, first, cut), (made + 1, cut, last)):
                links[child, 1], links[child, 2], levels[child] = start, end, levels[box] + 1
                _fit(features, start, end, boxes, child, work)
            apart = v.minus(tree.row(boxes, made, 0), tree.row(boxes, made + 1, 0))
            boxes[box, 5, 1] += v.length(apart)
            made += 2
        box += 1
    return features, boxes[:made], links[:made]


@compiled_lean
def _part(features: Array, first: int, last: int, boxes: Array, box: int, way: int) -> int:
    """Cuts in the middle: ways 0 to 2 by place along an axis of the box, 3 to 5 by facing."""
    axis, low, high = tree.row(boxes, box, 1 + way % 3), np.inf, -np.inf
    for index in range(first, last):
        trait = _trait(features, index, axis, way < 3)
        low, high = min(low, trait), max(high, trait)
    cut = first
    for index in range(first, last if high - low > (1e-7 if way < 3 else 0.5) else first):
        if _trait(features, index, axis, way < 3) < (low + high) / 2:
            for k in range(21):
                kept = features[cut, k // 3, k % 3]
                features[cut, k // 3, k % 3] = features[index, k // 3, k % 3]
                features[index, k // 3, k % 3] = kept
            cut += 1
    return cut


@compiled_lean
def _trait(features: Array, index: int, axis: v.Vector, is_place: bool) -> float:
    if not is_place:
        return v.dot(axis, tree.row(features, index, 3))
    a = v.dot(axis, tree.row(features, index, 0))
    b = v.dot(axis, tree.row(features, index, 1))
    c = v.dot(axis, tree.row(features, index, 2))
    return (min(a, b, c) + max(a, b, c)) / 2


@compiled_lean
def _fit(features: Array, first: int, last: int, boxes: Array, box: int, spread: Array) -> float:
    """Lays a box along the principal axes, and returns an eighth of its padded volume."""
    mean = (0.0, 0.0, 0.0)
    for index in range(3 * first, 3 * last):
        mean = v.along(mean, 1 / (3 * (last - first)), tree.row(features, index // 3, index % 3))
    for k in range(9):
        spread[k // 3, k % 3], boxes[box, 1 + k // 3, k % 3] = 0.0, k % 4 == 0
    for index in range(3 * first, 3 * last):
        arm = v.minus(tree.row(features, index // 3, index % 3), mean)
        for i in range(3):
            for j in range(3):
                spread[i, j] += arm[i] * arm[j]
    _diagonalise(spread, boxes, box)
    centre = mean
    for line in range(3):
        axis, low, high = tree.row(boxes, box, 1 + line), 0.0, 0.0
        for index in range(3 * first, 3 * last):
            along = v.dot(axis, v.minus(tree.row(features, index // 3, index % 3), mean))
            low, high = min(low, along), max(high, along)
        centre, boxes[box, 4, line] = v.along(centre, (low + high) / 2, axis), (high - low) / 2
    half = tree.row(boxes, box, 4)
    boxes[box, 0, 0], boxes[box, 0, 1], boxes[box, 0, 2] = centre
    boxes[box, 5, 0], boxes[box, 5, 1] = v.length(half), min(half[0], half[1], half[2])
    padded = v.along(half, PADDING * v.length(half), (1.0, 1.0, 1.0))
    return padded[0] * padded[1] * padded[2]


@compiled_lean
def _diagonalise(spread: Array, boxes: Array, box: int) -> None:
    """Jacobi's method, which turns the box's axes with it and needs no new arrays."""
    for turn in range(_JACOBI_TURNS):
        p, q = turn % 3, (turn + 1) % 3
        if abs(spread[p, q]) <= 1e-12 * abs(spread[p, p] + spread[q, q]):
            continue
        slant = (spread[q, q] - spread[p, p]) / (2 * spread[p, q])
        tangent = math.copysign(1.0, slant) / (abs(slant) + math.sqrt(slant * slant + 1))
        cos = 1 / math.sqrt(tangent * tangent + 1)
        sin = tangent * cos
        for k in range(3):
            a, b = spread[k, p], spread[k, q]
            spread[k, p], spread[k, q] = cos * a - sin * b, sin * a + cos * b
        for k in range(3):
            a, b = spread[p, k], spread[q, k]
            spread[p, k], spread[q, k] = cos * a - sin * b, sin * a + cos * b
            a, b = boxes[box, 1 + p, k], boxes[box, 1 + q, k]
            boxes[box, 1 + p, k], boxes[box, 1 + q, k] = cos * a - sin * b, sin * a + cos * b
