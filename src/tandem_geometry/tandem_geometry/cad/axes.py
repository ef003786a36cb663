"""The directions along which a mesh may have holes or pins."""

import math

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tandem_core.frames import Array
from tandem_geometry.cad.surface import Surface

FLAT = 2e-3  # radians between faces that count as one plane
SMOOTH = math.radians(23)  # between the facets of a round surface, which has at least 16
PARALLEL = 2e-3  # radians between directions that count as one
_MOST = 16  # directions from each kind of evidence
_PEERS = 8  # so many directions of equal weight are the facets of something round


def axes_of(surface: Surface, inertia: Array) -> list[Array]:
    """Unit vectors, each standing for its opposite too; the likeliest come first.

    They are those of parallel edges, of cones and of flat faces; and for a round part, such as a
    roller, one across it.
    """
    folds, found = surface.folds, []
    patches, moments, means = _patches(surface)
    is_counted = np.abs(folds.angles) < SMOOTH
    # A sharp edge counts unless it is a piece of the rim of a curved patch.
    sharp, along = folds.faces[~is_counted], folds.directions[~is_counted]
    leans = np.einsum("ni,nkij,nj->nk", along, moments[patches[sharp]], along)
    is_counted[~is_counted] = leans.max(axis=1, initial=0.0) < 0.01
    for sign in (-1, 1):
        bent = is_counted & (sign * folds.angles > 1e-5)
        turns = sign * folds.angles[bent]
        # The edges along a hole or a pin turn once round in all, less a few that seams hide.
        bundles = _bundles(
            folds.directions[bent], turns * folds.lengths[bent], turns, 0.7 * math.tau
        )
        deep = [it for it in bundles if it[0] > 0.02 * math.tau * surface.size]
        found += _outstanding(bundles) + ([it[1] for it in deep] if sign < 0 else [])
    found += _cone_axes(surface, patches, moments, means)
    areas = surface.areas
    found += _outstanding(_bundles(surface.normals, areas, areas, 0.003 * areas.sum()))
    sizes, principal = np.linalg.eigh(inertia)
    if not found:
        found += [*principal.T]
    elif len(found := distinct(found)) == 1 and np.diff(sizes).min() < 1e-3 * sizes[-1]:
        found.append(frame_along(found[0])[0])
    return [it * np.sign(it[np.abs(it).argmax()]) for it in found]


def distinct(axes: list[Array]) -> list[Array]:
    """Without those that are parallel to an earlier one."""
    kept: list[Array] = []
    for axis in axes:
        if all(abs(axis @ it) < math.cos(5 * PARALLEL) for it in kept):
            kept.append(axis)
    return kept


def frame_along(axis: Array) -> Array:
    """A turn whose rows are x, y and `axis`. For the z axis it is no turn."""
    x = np.eye(3)[0 if abs(axis[0]) < 0.9 else 1]
    x = x - axis * (x @ axis)
    x /= np.linalg.norm(x)
    return np.array([x, np.cross(axis, x), axis])


def _outstanding(bundles: list[tuple[float, Array]]) -> list[Array]:
    least = 1.5 * bundles[_PEERS - 1][0] if len(bundles) >= _PEERS else 0.0
    return [axis for weight, axis in bundles if weight > least]


def _bundles(
    directions: Array, weights: Array, votes: Array, quorum: float
) -> list[tuple[float, Array]]:
    """The weight and direction of each bundle whose votes reach the quorum, heaviest first."""
    if not len(directions):
        return []
    signs = np.where(directions @ (0.5377, 0.3188, 0.7805) < 0, -1, 1)
    cells = np.round(signs[:, None] * directions / PARALLEL).astype(np.int64) @ (1, 2**11, 2**22)
    _, firsts, cells = np.unique(cells, return_index=True, return_inverse=True)
    totals = np.bincount(cells, weights)
    # A bundle may straddle cells, so that each has only a share of its votes.
    likely = np.flatnonzero(np.bincount(cells, votes) > quorum / 4)
    found: list[tuple[float, Array]] = []
    for cell in likely[np.argsort(-totals[likely], kind="stable")][: 3 * _MOST]:
        if any(abs(directions[firsts[cell]] @ it) > math.cos(5 * PARALLEL) for _, it in found):
            continue
        cosines = directions @ directions[firsts[cell]]
        near = np.flatnonzero(np.abs(cosines) > math.cos(2 * PARALLEL))
        if votes[near].sum() < quorum:
            continue
        # The median is not pulled aside by neighbours that are nearly parallel.
        bundle = directions[near] * np.sign(cosines[near, None])
        median = np.array([_weighted_median(it, weights[near]) for it in bundle.T])
        found.append((float(weights[near].sum()), median / np.linalg.norm(median)))
    return sorted(found, key=lambda it: -it[0])[:_MOST]


def _weighted_median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(totals, totals[-1] / 2)]])


def _patches(surface: Surface) -> tuple[Array, Array, Array]:
    """Each face's smooth patch, and each patch's mean of the normal's square and of the normal."""
    count, folds, normals = len(surface.areas), surface.folds, surface.normals
    smooth = folds.faces[np.abs(folds.angles) < SMOOTH]
    links = coo_array((np.ones(len(smooth), bool), tuple(smooth.T)), (count, count))
    patches = connected_components(links, directed=False)[1]
    terms = np.c_[(normals[:, :, None] * normals[:, None]).reshape(-1, 9), normals]
    sums = np.array([np.bincount(patches, surface.areas * it) for it in terms.T])
    means = (sums / np.maximum(np.bincount(patches, surface.areas), 1e-300)).T
    return patches, means[:, :9].reshape(-1, 3, 3), means[:, 9:]


def _cone_axes(surface: Surface, patches: Array, moments: Array, means: Array) -> list[Array]:
    """The normals of a cone's facets lie on a circle about its axis."""
    large = np.flatnonzero(np.bincount(patches) >= 16)
    large = large[np.argsort(-np.bincount(patches, surface.areas)[large], kind="stable")]
    spreads, axes = np.linalg.eigh(moments[large] - means[large, :, None] * means[large, None])
    return distinct([*axes[(spreads[:, 0] < 1e-5) & (spreads[:, 1] > 0.2), :, 0]])[:_MOST]
