"""Makes the surface of a solid out of triangles as CAD programs export them."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from tandem_core.frames import Array
from tandem_geometry.cad.surface import spans_of
from tandem_geometry.cad.zipping import zipped

WELD = 3e-7  # of the part's size: a few steps of the single precision that STL has
SEAM = 1e-5  # of the part's size: an opening that is narrower is no hole
FOLDED = 1.1  # times the area of its hole: a fan that is larger folds over itself
LONGEST_RIM = 20_000  # edges that are zipped


@dataclass(frozen=True)
class Repaired:
    """`faces` turn outwards, and include the caps of `holes`, which have `capped` of the area.

    `was_watertight` says that each of the file's edges had two faces. `seams` are openings with no
    width, as where a corner lies on another face's edge. The other numbers count faces.
    """

    vertices: Array
    faces: Array
    was_watertight: bool
    dropped: int
    flipped: int
    seams: int
    holes: int
    capped: float


def repaired(vertices: Array, faces: Array) -> Repaired | None:
    """None if no triangle has three different corners."""
    size = float(np.ptp(vertices[faces.ravel()], axis=0).max())
    vertices, faces = _welded(vertices, faces, WELD * size)
    is_watertight, count = bool((np.bincount(_edge_numbers(faces)) == 2).all()), len(faces)
    if not len(faces := _distinct(faces)):
        return None
    dropped = count - len(faces)
    is_flipped = _against_neighbours(vertices, faces)
    faces[is_flipped] = faces[is_flipped, ::-1]
    vertices, caps, openings = _capped(vertices, faces, SEAM * size)
    area, faces = _areas(vertices[faces]).sum(), np.vstack([faces, caps])
    is_inverted = _inside_out(vertices, faces)
    faces[is_inverted] = faces[is_inverted, ::-1]
    flipped = int((is_flipped ^ is_inverted[: len(is_flipped)]).sum())
    seams, holes = int((openings == 0).sum()), int((openings > 0).sum())
    capped = float(openings.sum() / area) if area else 0.0
    return Repaired(vertices, faces, is_watertight, dropped, flipped, seams, holes, capped)


def _groups(count: int, pairs: Array) -> Array:
    """For each of so many things, a number that it shares with all that pairs join it to."""
    links = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), (count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)


def _near(points: Array, distance: float) -> Array:
    return _groups(len(points), KDTree(points).query_pairs(distance, output_type="ndarray"))


def _areas(triangles: Array) -> Array:
    return np.asarray(np.linalg.norm(spans_of(triangles), axis=1))


def _edges(faces: Array) -> Array:
    return np.asarray(faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))


def _edge_numbers(faces: Array) -> Array:
    """The same for an edge in either direction."""
    low, high = np.sort(_edges(faces), axis=1).T
    return np.unique(low * (faces.max() + 1) + high, return_inverse=True)[1]


def _welded(vertices: Array, faces: Array, distance: float) -> tuple[Array, Array]:
    places, numbers = np.unique(vertices[faces.ravel()], axis=0, return_inverse=True)
    groups = _near(places, distance)
    return places[np.unique(groups, return_index=True)[1]], groups[numbers].reshape(-1, 3)


def _distinct(faces: Array) -> Array:
    """Without faces that have collapsed, or that repeat another."""
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    from_least = np.take_along_axis(faces, (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3, 1)
    return np.unique(from_least, axis=0)


def _against_neighbours(vertices: Array, faces: Array) -> Array:
    """The faces that turn the other way from most of their patch."""
    numbers, count = _edge_numbers(faces), len(faces)
    shared = np.flatnonzero(np.bincount(numbers)[numbers] == 2)
    pairs = shared[np.argsort(numbers[shared], kind="stable")].reshape(-1, 2)
    starts = _edges(faces)[pairs, 0]
    # Each face stands twice, as it is and turned. Those that agree are joined.
    joined = pairs // 3
    joined[:, 1] += count * (starts[:, 0] == starts[:, 1])
    sides = _groups(2 * count, np.vstack([joined, (joined + count) % (2 * count)])).reshape(2, -1)
    areas = np.bincount(sides[0], _areas(vertices[faces]), 2 * count)
    own, other = areas[sides]
    return np.asarray((own < other) | ((own == other) & (sides[0] > sides[1])))


def _rims(faces: Array) -> Array:
    """The edges that no other face runs back along, each in the direction of the missing one."""
    edges, numbers = _edges(faces), _edge_numbers(faces)
    surplus = np.bincount(numbers, np.sign(edges[:, 1] - edges[:, 0])).astype(int)
    rims = np.sort(edges, axis=1)[np.unique(numbers, return_index=True)[1]]
    rims[surplus > 0] = rims[surplus > 0, ::-1]
    return np.repeat(rims, np.abs(surplus), axis=0)


def _capped(vertices: Array, faces: Array, width: float) -> tuple[Array, Array, Array]:
    """All vertices, faces over each hole, and each opening's area: 0 for a seam."""
    if not len(rims := _rims(faces)):
        return vertices, faces[:0], np.empty(0)
    lengths = np.linalg.norm(vertices[rims[:, 1]] - vertices[rims[:, 0]], axis=1)

    def summed(rows: Array, loops: Array) -> Array:
        return np.array([np.bincount(loops, column) for column in rows.T]).T

    def centres(loops: Array) -> Array:
        moments = summed(lengths[:, None] * vertices[rims].mean(axis=1), loops)
        return np.asarray(moments / np.bincount(loops, lengths)[:, None])

    loops = np.unique(_groups(len(vertices), rims)[rims[:, 0]], return_inverse=True)[1]
    # The two sides of a seam that runs all round need not share a corner.
    loops = _near(centres(loops), width)[loops]
    caps, vertices = np.c_[rims, len(vertices) + loops], np.vstack([vertices, centres(loops)])
    areas = np.linalg.norm(summed(spans_of(vertices[caps]), loops), axis=1)
    areas[areas < width * np.bincount(loops, lengths) / 2] = 0.0
    is_folded = (np.bincount(loops, _areas(vertices[caps])) > FOLDED * areas) & (areas > 0)
    is_folded &= np.bincount(loops) <= LONGEST_RIM
    zips = [zipped(vertices, rims[loops == loop]) for loop in np.flatnonzero(is_folded)]
    caps = np.vstack([caps[(areas[loops] > 0) & ~is_folded[loops]], *zips])
    return vertices, caps, areas


def _inside_out(vertices: Array, faces: Array) -> Array:
    """The faces of each shell that turns inwards, and is no cavity of another."""
    shells = _groups(len(vertices), _edges(faces))[faces[:, 0]]
    triangles = vertices[faces] - vertices.mean(axis=0)
    volumes = np.bincount(shells, (spans_of(triangles) * triangles[:, 0]).sum(axis=1))
    # If the largest is inside out, so are its cavities.
    is_inverted = np.full(len(volumes), volumes[np.argmax(np.abs(volumes))] < 0)
    lows, highs = np.full((len(volumes), 3), np.inf), np.full((len(volumes), 3), -np.inf)
    np.minimum.at(lows, shells, triangles.min(axis=1))
    np.maximum.at(highs, shells, triangles.max(axis=1))
    firsts = dict(zip(*np.unique(shells, return_index=True), strict=True))
    for shell in np.flatnonzero(np.where(is_inverted, volumes > 0, volumes < 0)):
        is_around = ((lows < lows[shell]) & (highs > highs[shell])).all(axis=1)
        point = triangles[firsts[shell], 0]
        if not is_around.any() or abs(_winding(triangles[is_around[shells]] - point)) < 0.5:
            is_inverted[shell] ^= True
    return np.asarray(is_inverted[shells])


def _winding(triangles: Array) -> float:
    """How often they enclose the origin, from the solid angle of each."""
    rays = triangles / np.maximum(np.linalg.norm(triangles, axis=2, keepdims=True), 1e-300)
    cosines = (rays * np.roll(rays, 1, axis=1)).sum(axis=(1, 2))
    return float(np.arctan2(np.linalg.det(rays), 1 + cosines).sum() / (2 * math.pi))
