"""Writes many solids as one OBJ file.

Gazebo visits every visual in each physics step, so a flat with a visual for each drawer handle
runs far slower than one with a visual for each piece of furniture.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull

from tandem_core.frames import Array
from tandem_core.scenario.values import rgb
from tandem_geometry.cad.surface import spans_of
from tandem_geometry.solids import Solid
from tandem_sim.scene import Floor

_ROUND_AXES = {"box": (0, 0, 0), "cylinder": (1, 1, 0), "ellipsoid": (1, 1, 1)}


@dataclass(frozen=True)
class Triangles:
    """Corners and their normals, both of shape (n, 3, 3)."""

    corners: Array
    normals: Array
    color: str


def linear_rgb(color: str) -> str:
    """A screen colour as the share of light that a surface reflects, in SDF's and OBJ's form."""
    return " ".join(f"{level**2.2:.4f}" for level in rgb(color))


def solid_triangles(solid: Solid) -> Triangles:
    corners, normals = _unit_shape(solid.kind)
    turn = solid.pose[:3, :3]
    normals = (normals / solid.size) @ turn.T
    return Triangles(
        (corners * solid.size) @ turn.T + solid.pose[:3, 3],
        normals / np.linalg.norm(normals, axis=-1, keepdims=True),
        solid.color,
    )


def floor_triangles(floor: Floor, height: float) -> Triangles:
    """Covers a polygon, convex or not, with the trapezoids between the levels of its corners."""
    starts, ends = floor.outline, np.roll(floor.outline, -1, axis=0)
    levels = np.unique(starts[:, 1])
    corners = []
    for low, high in pairwise(levels):
        crossing = (starts[:, 1] > low) != (ends[:, 1] > low)
        start, run = starts[crossing], (ends - starts)[crossing]
        at_low, at_high = (
            start[:, 0] + (y - start[:, 1]) * run[:, 0] / run[:, 1] for y in (low, high)
        )
        for left, right in np.argsort(at_low + at_high).reshape(-1, 2):
            a, b = (at_low[left], low, height), (at_low[right], low, height)
            c, d = (at_high[right], high, height), (at_high[left], high, height)
            corners += [(a, b, c), (a, c, d)]
    points = np.array(corners).reshape(-1, 3, 3)
    return Triangles(points, np.broadcast_to([0.0, 0.0, 1.0], points.shape), floor.color)


def write_obj(path: Path, pieces: Iterable[Triangles]) -> Path:
    """Write `path` and its material file, with one submesh a colour."""
    by_color: dict[str, list[Triangles]] = {}
    for piece in pieces:
        by_color.setdefault(piece.color, []).append(piece)
    lines, materials, written = [f"mtllib {path.stem}.mtl"], [], 0
    for color, group in by_color.items():
        name = f"color_{color[1:]}"
        materials.append(f"newmtl {name}\nKd {linear_rgb(color)}\nKs 0 0 0\n")
        corners = np.concatenate([piece.corners for piece in group]).reshape(-1, 3)
        normals = np.concatenate([piece.normals for piece in group]).reshape(-1, 3)
        lines += [f"o {name}", f"usemtl {name}"]
        lines += [f"v {x:.4f} {y:.4f} {z:.4f}" for x, y, z in corners.tolist()]
        lines += [f"vn {x:.3f} {y:.3f} {z:.3f}" for x, y, z in normals.tolist()]
        first = range(written + 1, written + len(corners), 3)
        lines += [f"f {a}//{a} {a + 1}//{a + 1} {a + 2}//{a + 2}" for a in first]
        written += len(corners)
    path.with_suffix(".mtl").write_text("".join(materials))
    path.write_text("\n".join(lines) + "\n")
    return path


@cache
def _unit_shape(kind: str) -> tuple[Array, Array]:
    points = np.unique(Solid(kind, (1, 1, 1), np.eye(4)).hull_points().round(9), axis=0)
    hull = ConvexHull(points)
    corners, outward = points[hull.simplices], hull.equations[:, :3]
    winding = spans_of(corners)
    inside_out = np.einsum("ij,ij->i", winding, outward) < 0
    corners[inside_out] = corners[inside_out, ::-1]
    flat = np.abs(outward).max(axis=1) > 1 - 1e-6
    return corners, np.where(flat[:, None, None], outward[:, None], corners * _ROUND_AXES[kind])
