"""Covers a link's shapes with spheres, whose distances to things are cheap and smooth."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull, QhullError
from scipy.spatial.distance import cdist

from tandem_core.frames import Array, moved_by
from tandem_geometry.mesh_file import read_mesh
from tandem_geometry.solids import Solid
from tandem_geometry.urdf import Mesh

MOST_SPHERES = 32  # for a shape
# How far spheres may stand out of a shape's hull: a share of its thickness, and at least this.
EXCESS_SHARE, LEAST_EXCESS = 0.2, 0.003
MOST_GAP = 0.012  # the share of its longest side by which a plate may stand out of the spheres
_SAMPLES, _CENTERS, _CHECKS = 800, 400, 16


def cover(shapes: Sequence[Solid | Mesh]) -> Array:
    """Rows of x, y, z and radius that hold the convex hull of each shape."""
    return np.vstack([np.empty((0, 4)), *map(_cover, shapes)])


def _cover(shape: Solid | Mesh) -> Array:
    if isinstance(shape, Mesh):
        spheres = _mesh_cover(shape.file, shape.scale)
    else:
        spheres = _solid_cover(shape.kind, shape.size)
    return np.column_stack([moved_by(shape.pose, spheres[:, :3]), spheres[:, 3]])


@cache
def _solid_cover(kind: str, size: tuple[float, float, float]) -> Array:
    if kind == "ellipsoid" and len(set(size)) == 1:
        return np.array([[0, 0, 0, size[0] / 2]])
    return _hull_cover(Solid(kind, size, np.eye(4)).hull_points())


@cache
def _mesh_cover(file: Path, scale: tuple[float, float, float]) -> Array:
    return _hull_cover(np.asarray(read_mesh(file).vertices) * scale)


def _hull_cover(points: Array) -> Array:
    """Greedily, from spheres that fit the hull and are then grown by the excess."""
    try:
        hull = ConvexHull(points)
    except QhullError:
        # Something flat gets a little thickness.
        hull = ConvexHull((points[:, None] + 1e-4 * np.eye(4, 3)).reshape(-1, 3))
    random = np.random.default_rng(0)
    samples = _surface_samples(hull, random)
    centers = _middles(hull, samples[random.choice(len(samples), _CENTERS)])
    depths = _depths(hull, centers)
    distances = cdist(centers, samples)
    excess = max(LEAST_EXCESS, EXCESS_SHARE * depths.max())
    while (chosen := _set_cover(distances <= (depths + excess)[:, None])) is None:
        excess *= 1.25
    # A little more, for the surface between the samples.
    centers, radii = centers[chosen], depths[chosen] + 1.15 * excess
    if excess < depths.max():
        return np.column_stack([centers, radii])
    # On a thin plate that is not enough, so further samples look for what is still left out.
    others = np.vstack([_surface_samples(hull, random) for _ in range(_CHECKS)])
    gaps = cdist(others, centers) - radii
    growth = np.zeros(len(radii))
    np.maximum.at(growth, gaps.argmin(axis=1), gaps.min(axis=1))
    is_short = growth > MOST_GAP * np.ptp(points, axis=0).max()
    return np.column_stack([centers, radii + is_short * growth])


def _surface_samples(hull: ConvexHull, random: np.random.Generator) -> Array:
    corners = hull.points[hull.simplices]
    sides = corners[:, 1:] - corners[:, :1]
    areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
    faces = corners[random.choice(len(areas), _SAMPLES, p=areas / areas.sum())]
    # Edges stand out most, so the weights crowd towards them.
    weights = random.dirichlet([0.35] * 3, _SAMPLES)
    vertices = hull.points[hull.vertices[:: 1 + len(hull.vertices) // _SAMPLES]]
    return np.vstack([np.einsum("ij,ijk->ik", weights, faces), vertices])


def _planes(hull: ConvexHull) -> Array:
    return np.asarray(hull.equations[:: 1 + len(hull.equations) // 500])


def _depths(hull: ConvexHull, points: Array) -> Array:
    planes = _planes(hull)
    return np.asarray(-(points @ planes[:, :3].T + planes[:, 3]).max(axis=1))


def _middles(hull: ConvexHull, points: Array) -> Array:
    """Surface points, walked inwards by various amounts, towards the hull's skeleton."""
    planes = _planes(hull)
    stride = _depths(hull, hull.points[hull.vertices].mean(axis=0)[None])[0] / 6
    steps = 2 + np.arange(len(points)) % 19
    for step in range(steps.max()):
        nearest = (points @ planes[:, :3].T + planes[:, 3]).argmax(axis=1)
        points = points - stride * planes[nearest, :3] * (step < steps)[:, None]
    return points


def _set_cover(holds: Array) -> list[int] | None:
    chosen = []
    while holds.shape[1]:
        chosen.append(int(holds.sum(axis=1).argmax()))
        if len(chosen) > MOST_SPHERES or not holds[chosen[-1]].any():
            return None
        holds = holds[:, ~holds[chosen[-1]]]
    return chosen
