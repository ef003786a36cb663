"""A k-d tree for queries that lie beside the points, not among them.

Each node is bounded by the box around its points. SciPy's tree bounds a node by the planes that
split it off, which say little about such queries, and takes several times as long over them.
"""

import math

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.compiled import compiled_lean

_LEAF = 64  # points, at most


class KdTree:
    """Node n has the children 2n and 2n + 1, with half of its points each. The root is node 1."""

    def __init__(self, points: Array) -> None:
        depth = max(0, math.ceil(math.log2(len(points) / _LEAF)))
        # Some points stand twice, so that all leaves are equally large.
        members = np.resize(np.arange(len(points)), math.ceil(len(points) / 2**depth) << depth)
        self._boxes = np.zeros((2 << depth, 2, points.shape[1]), "f4")
        columns = np.ascontiguousarray(points.T, "f4")
        for level in range(depth + 1):
            members = members.reshape(2**level, -1)
            held = columns.take(members, axis=1).transpose(1, 0, 2)
            self._boxes[2**level : 2 << level] = np.stack([held.min(2), held.max(2)], axis=1)
            if level < depth:
                along = held[np.arange(len(held)), held.var(2).argmax(1)]
                halves = along.argpartition(along.shape[1] // 2)
                members = np.take_along_axis(members, halves, axis=1)
        self._members, self._leaves = members, np.ascontiguousarray(held)

    def nearest(self, queries: Array) -> tuple[Array, Array]:
        """For each query, the number of the nearest point and its distance."""
        places, squares = np.zeros(len(queries), int), np.zeros(len(queries))
        nodes, sums = np.zeros(64, int), np.zeros(self._leaves.shape[2], "f4")
        asked = np.ascontiguousarray(queries, "f4")
        _search(self._boxes, self._leaves, asked, nodes, np.zeros(64), sums, places, squares)
        return self._members.ravel()[places], np.sqrt(squares)


@compiled_lean
def _search(
    boxes: Array,
    leaves: Array,
    queries: Array,
    nodes: Array,
    bounds: Array,
    sums: Array,
    places: Array,
    squares: Array,
) -> None:
    """Fills `places` and `squares`. `nodes` and `bounds` are a stack, and `sums` is scratch."""
    first_leaf, axes, size = leaves.shape
    for number in range(len(queries)):
        query, best, top = queries[number], np.inf, 1
        nodes[0], bounds[0] = 1, 0.0
        while top:
            top -= 1
            node = nodes[top]
            if bounds[top] >= best:
                continue
            if node < first_leaf:
                left, right = _gap(boxes[2 * node], query), _gap(boxes[2 * node + 1], query)
                nodes[top], bounds[top] = 2 * node + (left <= right), max(left, right)
                nodes[top + 1], bounds[top + 1] = 2 * node + (left > right), min(left, right)
                top += 2
                continue
            leaf = node - first_leaf
            sums[:] = 0
            for axis in range(axes):
                row, value = leaves[leaf, axis], query[axis]
                for point in range(size):
                    sums[point] += (row[point] - value) ** 2
            for point in range(size):
                if sums[point] < best:
                    best, places[number] = sums[point], leaf * size + point
        squares[number] = best


@compiled_lean
def _gap(box: Array, query: Array) -> float:
    """The square of the distance from a point to a box."""
    total = np.float32(0)
    for axis in range(len(query)):
        total += (query[axis] - min(max(query[axis], box[0, axis]), box[1, axis])) ** 2
    return float(total)
