"""The directions along which a mesh may have holes or pins."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tandem_core.frames import Array
from tandem_geometry.cad.part_file import CadPart

FLAT = 2e-3  # radians between faces that count as one plane
SMOOTH = math.radians(23)  # between the facets of a round surface, which has at least 16
PARALLEL = 2e-3  # radians between directions that count as one
_MOST = 12  # directions from each kind of evidence


@dataclass(frozen=True)
class Folds:
    """A mesh's faces, and its edges with exactly two of them."""

    normals: Array
    areas: Array
    faces: Array  # (n, 2)
    edges: Array  # (n, 3), from end to end
    angles: Array  # between the normals; negative where the edge is concave


def folds_of(part: CadPart) -> Folds:
    first, second, third = part.vertices[part.faces].transpose(1, 0, 2)
    spans = np.cross(second - first, third - first)
    areas = np.linalg.norm(spans, axis=1) / 2
    normals = spans / np.maximum(2 * areas, 1e-300)[:, None]
    ends = part.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).astype(np.int64)
    keys = ends.min(axis=1) * len(part.vertices) + ends.max(axis=1)
    order = np.argsort(keys, kind="stable")
    _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    pairs = order[starts[counts == 2, None] + np.arange(2)]
    pairs = pairs[(areas[pairs // 3] > 0).all(axis=1)]
    edges = part.vertices[ends[pairs[:, 0], 1]] - part.vertices[ends[pairs[:, 0], 0]]
    one, other = normals[pairs.T // 3]
    sines = (np.cross(one, other) * edges).sum(axis=1) / np.linalg.norm(edges, axis=1)
    return Folds(normals, areas, pairs // 3, edges, np.arctan2(sines, (one * other).sum(axis=1)))


def axes_of(part: CadPart, folds: Folds) -> list[Array]:
    """Unit vectors, each standing for its opposite too; the likeliest come first.

    They are those of parallel edges, of cones, of flat faces, and of the inertia.
    """
    lengths = np.linalg.norm(folds.edges, axis=1)
    along = folds.edges / lengths[:, None]
    found = []
    for turns in (-folds.angles, folds.angles):
        bent = turns > 1e-5
        # The edges along a hole or a pin turn once round in all, less a few that seams hide.
        found += _commonest(along[bent], (turns * lengths)[bent], turns[bent], 0.7 * math.tau)
    found += _cone_axes(folds)
    flats = _commonest(folds.normals, folds.areas, folds.areas, 0.02 * folds.areas.sum())
    found += [*flats[:6], *np.linalg.eigh(part.inertia.tensor)[1].T]
    axes: list[Array] = []
    for axis in found:
        if all(abs(axis @ it) < math.cos(5 * PARALLEL) for it in axes):
            axes.append(axis * np.sign(axis[np.abs(axis).argmax()]))
    return axes


def frame_along(axis: Array) -> Array:
    """A turn whose rows are x, y and `axis`. For the z axis it is no turn."""
    x = np.eye(3)[0 if abs(axis[0]) < 0.9 else 1]
    x = x - axis * (x @ axis)
    x /= np.linalg.norm(x)
    return np.array([x, np.cross(axis, x), axis])


def _commonest(directions: Array, weights: Array, votes: Array, quorum: float) -> list[Array]:
    """The means of the heaviest bundles of directions whose votes reach the quorum."""
    if not len(directions):
        return []
    signs = np.where(directions @ (0.5377, 0.3188, 0.7805) < 0, -1, 1)
    cells = np.round(signs[:, None] * directions / PARALLEL).astype(np.int64) @ (1, 2**11, 2**22)
    _, firsts, cells = np.unique(cells, return_index=True, return_inverse=True)
    totals = np.bincount(cells, weights)
    # A bundle may straddle cells, so that each has only a share of its votes.
    likely = np.flatnonzero(np.bincount(cells, votes) > quorum / 4)
    found: list[Array] = []
    for cell in likely[np.argsort(-totals[likely], kind="stable")][: 4 * _MOST]:
        cosines = directions @ directions[firsts[cell]]
        near = np.flatnonzero(np.abs(cosines) > math.cos(2 * PARALLEL))
        if votes[near].sum() < quorum:
            continue
        # The median is not pulled aside by neighbours that are nearly parallel.
        bundle = directions[near] * np.sign(cosines[near, None])
        median = np.array([_weighted_median(it, weights[near]) for it in bundle.T])
        if all(abs(median @ it) < math.cos(5 * PARALLEL) for it in found):
            found.append(median / np.linalg.norm(median))
    return found[:_MOST]


def _weighted_median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(totals, totals[-1] / 2)]])


def _cone_axes(folds: Folds) -> list[Array]:
    """The normals of a cone's facets lie on a circle about its axis."""
    count, smooth = len(folds.areas), folds.faces[np.abs(folds.angles) < SMOOTH]
    links = coo_array((np.ones(len(smooth), bool), tuple(smooth.T)), (count, count))
    patches = connected_components(links, directed=False)[1]
    areas, found = np.bincount(patches, folds.areas), []
    curved = np.unique(patches[folds.faces[np.abs(folds.angles) > FLAT, 0]])
    curved = curved[np.bincount(patches)[curved] >= 16]
    for patch in curved[np.argsort(-areas[curved], kind="stable")][: 4 * _MOST]:
        members = patches == patch
        scatter = np.cov(folds.normals[members].T, aweights=folds.areas[members], ddof=0)
        spreads, directions = np.linalg.eigh(scatter)
        if spreads[0] < 1e-5 and spreads[1] > 0.2:
            found.append(directions[:, 0])
    return found
