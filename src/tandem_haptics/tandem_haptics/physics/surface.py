"""The features of a mesh that can touch another: faces, convex edges and pointed vertices.

Each is seven rows of three numbers. The first three are its corners, the last repeated as needed.

| Feature | Row 3 | Rows 4 to 6 |
|---|---|---|
| vertex | along an edge | along three more |
| edge | outwards | into each of its two faces |
| face | the normal | from each side inwards |
"""

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.cad.simplify import simplified
from tandem_geometry.compiled import compiled_lean

TOLERANCE = 2e-6  # metres by which a surface may change as needless triangles go
FLAT = 1e-5  # radians between two faces
MOST_SEAMS = 20_000
MOST_EDGES = 24  # at a vertex; one with more is taken to be pointed


def features_of(vertices: Array, faces: Array) -> tuple[Array, Array, Array]:
    """Vertices, edges and faces."""
    vertices, faces = simplified(vertices, faces, TOLERANCE)
    corners = vertices[faces]
    sides = np.roll(corners, -1, axis=1) - corners
    areas = np.cross(sides[:, 0], sides[:, 1])
    wide = np.linalg.norm(areas, axis=1) > 1e-9 * np.linalg.norm(sides, axis=2).max(axis=1)
    faces, corners, sides, normals = faces[wide], corners[wide], sides[wide], _unit(areas[wide])
    inwards = _unit(np.cross(normals[:, None], sides))
    ends = np.stack([faces, np.roll(faces, -1, axis=1)], axis=2).reshape(-1, 2)
    own, other = _convex_edges(
        vertices, ends, np.repeat(normals, 3, axis=0), inwards.reshape(-1, 3)
    )
    into = inwards.reshape(-1, 3)[np.c_[own, other, other]]
    outwards = _unit(normals[own // 3] + normals[other // 3] - into[:, 0] - into[:, 1])
    edges = np.concatenate([vertices[ends[own][:, [0, 1, 1]]], outwards[:, None], into], axis=1)
    face_features = np.concatenate([corners, normals[:, None], inwards], axis=1)
    is_blade = np.einsum("ij,ij->i", into[:, 0], into[:, 1]) > 1 - FLAT
    is_tip = _are_pointed(vertices, ends)
    is_tip[ends[own][is_blade]] = True
    return _tips(vertices, ends[own], is_tip), edges, face_features


def _convex_edges(
    vertices: Array, ends: Array, normals: Array, inwards: Array
) -> tuple[Array, Array]:
    """Each as the two sides of faces that meet there. One with no neighbour meets itself."""
    keys = ends[:, 0] * len(vertices) + ends[:, 1]
    wanted = ends[:, 1] * len(vertices) + ends[:, 0]
    order = np.argsort(keys, kind="stable")
    other = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    own = np.arange(len(ends))
    is_seam = keys[other] != wanted
    other[is_seam] = own[is_seam][_across_seams(vertices[ends[is_seam]])]
    rise = np.einsum("ij,ij->i", normals[other], inwards)
    is_blade = np.einsum("ij,ij->i", inwards[other], inwards) > 1 - FLAT
    keep = ((rise < -FLAT) | is_blade) & (is_seam | (ends[:, 0] < ends[:, 1]))
    return own[keep], other[keep]


def _across_seams(sides: Array) -> Array:
    """For each side of a T-junction, the one that runs the other way past its middle."""
    found = np.arange(len(sides))
    starts, ways = sides[:, 0], sides[:, 1] - sides[:, 0]
    squares = np.einsum("ij,ij->i", ways, ways)
    for index in range(len(sides) if len(sides) <= MOST_SEAMS else 0):
        arms = sides[index].mean(axis=0) - starts
        shares = np.clip(np.einsum("ij,ij->i", arms, ways) / squares, 0, 1)
        gaps = np.linalg.norm(arms - shares[:, None] * ways, axis=1)
        gaps[ways @ ways[index] >= 0] = np.inf
        if gaps.min() < TOLERANCE:
            found[index] = gaps.argmin()
    return found


def _are_pointed(vertices: Array, sides: Array) -> Array:
    """Whether a plane can touch each vertex and none of its edges. No other meets a face first."""
    keys = np.unique(np.r_[sides @ (len(vertices), 1), sides @ (1, len(vertices))])
    starts, ends = np.divmod(keys, len(vertices))
    firsts = np.searchsorted(starts, np.arange(len(vertices) + 1))
    pointed = np.zeros(len(vertices), bool)
    _mark_pointed(_unit(vertices[ends] - vertices[starts]), firsts, pointed)
    return pointed


@compiled_lean
def _mark_pointed(ways: Array, firsts: Array, pointed: Array) -> None:
    """The planes through two edges that have all others behind them add up to such a plane."""
    for vertex in range(len(pointed)):
        first, last, outwards = firsts[vertex], firsts[vertex + 1], (0.0, 0.0, 0.0)
        pointed[vertex] = True
        if last - first > MOST_EDGES:
            continue
        for i in range(first, last):
            for j in range(first, last):
                normal = v.cross(v.of(ways[i]), v.of(ways[j]))
                is_outside = v.length(normal) > 1e-9
                for k in range(first, last):
                    is_outside &= v.dot(normal, v.of(ways[k])) <= 1e-9 * v.length(normal)
                if is_outside:
                    outwards = v.along(outwards, 1 / v.length(normal), normal)
        for k in range(first, last):
            pointed[vertex] &= v.dot(outwards, v.of(ways[k])) < -1e-8


def _tips(vertices: Array, edges: Array, is_tip: Array) -> Array:
    both_ways = np.concatenate([edges, edges[:, ::-1]])
    both_ways = both_ways[is_tip[both_ways[:, 0]]]
    both_ways = both_ways[np.argsort(both_ways[:, 0], kind="stable")]
    tips, first, count = np.unique(both_ways[:, 0], return_index=True, return_counts=True)
    neighbours = both_ways[first[:, None] + np.arange(4) * count[:, None] // 4, 1]
    points = vertices[tips][:, None]
    return np.concatenate([points, points, points, _unit(vertices[neighbours] - points)], axis=1)


def _unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-300))
