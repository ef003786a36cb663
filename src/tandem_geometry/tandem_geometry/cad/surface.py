"""A mesh with what joins its faces. An edge on a seam joins nothing, which does no harm."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tandem_core.frames import Array


@dataclass(frozen=True)
class Folds:
    """The edges that have exactly two faces."""

    faces: Array  # (n, 2)
    directions: Array
    lengths: Array
    angles: Array  # between the faces' normals; negative where the edge is concave


@dataclass(frozen=True)
class Surface:
    vertices: Array
    faces: Array
    normals: Array
    areas: Array
    neighbours: Array  # (n, 3): the face beyond the edge that starts at each corner, or -1
    folds: Folds

    @cached_property
    def size(self) -> float:
        """Twice the greatest distance of a corner from their mean."""
        return 2 * float(np.linalg.norm(self.vertices - self.vertices.mean(axis=0), axis=1).max())


def spans_of(triangles: Array) -> Array:
    """Along each triangle's normal, and as long as its area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def surface_of(vertices: Array, faces: Array) -> Surface:
    vertices, faces = np.asarray(vertices, float), np.ascontiguousarray(faces, np.int64)
    spans = spans_of(vertices[faces])
    areas = np.linalg.norm(spans, axis=1)
    normals = spans / np.maximum(areas, 1e-300)[:, None]
    starts, ends = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    keys = np.minimum(starts, ends) * len(vertices) + np.maximum(starts, ends)
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    pairs = order[firsts[counts == 2, None] + np.arange(2)]
    pairs = pairs[starts[pairs[:, 0]] == ends[pairs[:, 1]]]
    neighbours = np.full(len(starts), -1)
    neighbours[pairs] = pairs[:, ::-1] // 3
    pairs = pairs[(areas[pairs // 3] > 0).all(axis=1)]
    edges = vertices[ends[pairs[:, 0]]] - vertices[starts[pairs[:, 0]]]
    lengths = np.linalg.norm(edges, axis=1)
    directions, (one, other) = edges / lengths[:, None], normals[pairs.T // 3]
    angles = np.arctan2((np.cross(one, other) * directions).sum(axis=1), (one * other).sum(axis=1))
    folds = Folds(pairs // 3, directions, lengths, angles)
    return Surface(vertices, faces, normals, areas, neighbours.reshape(-1, 3), folds)
