"""Draws a posed body without a simulator, to look at motion and to illustrate the manual."""

import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial import ConvexHull

from tandem_core.frames import Array, transform
from tandem_core.scenario.values import rgb
from tandem_geometry.cad.surface import spans_of
from tandem_geometry.figure import Segment
from tandem_geometry.solids import Solid
from tandem_human import quaternions
from tandem_human.body.mesh import Mesh

Painted = tuple[Mesh, str]

# Towards the lamp, in the viewer's frame: a little above and to the left.
_LIGHT = quaternions.unit(np.array([1.0, -0.3, 0.6]))


def posed_surfaces(segments: Iterable[Segment], rows: Array) -> list[Painted]:
    """Each surface and its colour, given a pose row per segment."""
    painted = []
    for segment, row in zip(segments, rows, strict=True):
        for surface in segment.surfaces:
            mesh = _read_surface(surface.mesh)
            vertices = mesh.vertices @ quaternions.matrices(row[3:]).T + row[:3]
            painted.append((Mesh(vertices, mesh.faces), surface.color))
    return painted


def solid_surface(solid: Solid) -> Painted:
    """With flat faces."""
    hull = ConvexHull(solid.hull_points())
    corners = hull.points[hull.simplices]
    normals = spans_of(corners)
    inwards = (normals * hull.equations[:, :3]).sum(1) < 0
    corners[inwards] = corners[inwards, ::-1]
    return Mesh(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)), solid.color


def draw(
    painted: Iterable[Painted],
    centre: Array,
    size: tuple[int, int],
    pixels_per_metre: float,
    azimuth: float = 0.0,
    elevation: float = 0.0,
) -> Image.Image:
    """A parallel view of `centre`, from the direction `azimuth` and `elevation`."""
    view = transform((0, 0, 0), pitch=-elevation, yaw=azimuth)[:3, :3]
    corners = []
    for mesh, color in painted:
        light = 0.45 + 0.55 * np.clip(mesh.normals() @ view @ _LIGHT, 0, 1)
        seen = (mesh.vertices - centre) @ view * pixels_per_metre
        corners.append(np.hstack([seen, light[:, None] * rgb(color)])[mesh.faces])
    dots = _dots(np.concatenate(corners))
    dots = dots[np.argsort(dots[:, 0])]
    columns = np.floor(size[0] / 2 + dots[:, 1]).astype(int)
    rows = np.floor(size[1] / 2 - dots[:, 2]).astype(int)
    shown = (columns >= 0) & (columns < size[0]) & (rows >= 0) & (rows < size[1])
    pixels = np.full((size[1], size[0], 3), 255, dtype=np.uint8)
    # The nearest dot is written last.
    pixels[rows[shown], columns[shown]] = 255 * dots[shown, 3:]
    return Image.fromarray(pixels)


def _dots(triangles: Array) -> Array:
    """Samples of the corners' values, dense enough to leave no pixel out."""
    extent = np.ptp(triangles[..., 1:3], axis=1).max(1)
    counts = 2 ** np.ceil(np.log2(1.5 * extent + 1))
    dots = []
    for count in np.unique(counts):
        first, second = np.triu_indices(math.ceil(count) + 1) / count
        weights = np.column_stack([first, second - first, 1 - second])
        dots.append((weights @ triangles[counts == count]).reshape(-1, 6))
    return np.concatenate(dots)


@cache
def _read_surface(path: Path) -> Mesh:
    lines = [line.split() for line in path.read_text("ascii").splitlines()]
    vertices = [line[1:] for line in lines if line[0] == "v"]
    faces = [[word.partition("/")[0] for word in line[1:]] for line in lines if line[0] == "f"]
    return Mesh(np.array(vertices, dtype=float), np.array(faces, dtype=int) - 1)
