"""Triangle meshes: slicing one, and building closed ones from rings of points."""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_human.quaternions import unit


@dataclass(frozen=True)
class Mesh:
    """Triangles run anticlockwise when seen from outside."""

    vertices: Array
    faces: Array

    def __add__(self, other: "Mesh") -> "Mesh":
        faces = np.concatenate([self.faces, other.faces + len(self.vertices)])
        return Mesh(np.concatenate([self.vertices, other.vertices]), faces)

    def mirrored(self) -> "Mesh":
        return Mesh(self.vertices * (1, -1, 1), self.faces[:, ::-1])

    def part(self, chosen: Array) -> "Mesh":
        """The triangles that have a corner among the chosen vertices."""
        faces = self.faces[chosen[self.faces].any(1)]
        used, renumbered = np.unique(faces, return_inverse=True)
        return Mesh(self.vertices[used], renumbered.reshape(-1, 3))

    def normals(self) -> Array:
        """Smooth normals, one a vertex."""
        a, b, c = self.vertices[self.faces.T]
        sums = np.zeros_like(self.vertices)
        np.add.at(sums, self.faces, np.cross(b - a, c - a)[:, None])
        return unit(sums)

    def section(self, z: float) -> Array:
        """Where the level `z` cuts the mesh, as line pieces of shape (n, 2, 2)."""
        starts = self.vertices[self.faces]
        ends = np.roll(starts, 1, axis=1)
        cut = (starts[..., 2] > z) != (ends[..., 2] > z)
        starts, ends = starts[cut], ends[cut]
        share = (z - starts[:, 2:]) / (ends[:, 2:] - starts[:, 2:])
        return np.asarray((starts + share * (ends - starts))[:, :2].reshape(-1, 2, 2))

    def closed(self) -> "Mesh":
        """With its one hole filled by a fan."""
        edges = [
            (a, b) for face in self.faces for a, b in zip(face, np.roll(face, -1), strict=True)
        ]
        known = set(edges)
        rim = np.array([(b, a) for a, b in edges if (b, a) not in known])
        fan = np.column_stack([rim, np.full(len(rim), len(self.vertices))])
        middle = self.vertices[rim[:, 0]].mean(0)
        return Mesh(np.vstack([self.vertices, middle]), np.vstack([self.faces, fan]))

    def as_obj(self) -> str:
        lines = ["o surface"]
        lines += [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in self.vertices]
        lines += [f"vn {x:.4f} {y:.4f} {z:.4f}" for x, y, z in self.normals()]
        lines += [f"f {a}//{a} {b}//{b} {c}//{c}" for a, b, c in self.faces + 1]
        return "\n".join(lines) + "\n"


def outermost(section: Array, origin: Array, angles: Array) -> Array:
    """The last points at which rays from `origin` cross a section, shape (angles, 2)."""
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    ahead = np.einsum("nej,rj->rne", section - origin, rays)
    aside = np.einsum("nej,rj->rne", section - origin, rays[:, ::-1] * (-1, 1))
    crosses = (aside[..., 0] > 0) != (aside[..., 1] > 0)
    share = aside[..., 0] / np.where(crosses, aside[..., 0] - aside[..., 1], 1.0)
    reach = ahead[..., 0] + share * (ahead[..., 1] - ahead[..., 0])
    return np.asarray(origin + rays * np.where(crosses, reach, 0.0).max(1)[:, None])


def sheet(grid: Array, wrap: bool = False) -> Mesh:
    """Over points (rows, columns, 3). Seen from outside, rows rise and columns go right."""
    index = np.arange(grid[..., 0].size).reshape(grid.shape[:2])
    if wrap:
        index = np.column_stack([index, index[:, 0]])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return Mesh(grid.reshape(-1, 3), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3))


def tube(rings: Array, bottom: float, top: float, dome_rings: int = 2) -> Mesh:
    """A closed skin over rising rings, with domes of the given depths below and above."""

    def dome(ring: Array, depth: float) -> tuple[Array, Array]:
        middle, rise = (ring.min(0) + ring.max(0)) / 2, np.array([0.0, 0.0, depth])
        angles = np.linspace(0, np.pi / 2, dome_rings + 2)[1:-1, None, None]
        return middle + (ring - middle) * np.cos(angles) + rise * np.sin(angles), middle + rise

    below, lowest = dome(rings[0], -bottom)
    above, highest = dome(rings[-1], top)
    side = sheet(np.concatenate([below[::-1], rings, above]), wrap=True)
    count, here = len(side.vertices), np.arange(rings.shape[1])
    following, last = np.roll(here, -1), count - len(here)
    floor = np.column_stack([following, here, np.full_like(here, count)])
    roof = np.column_stack([last + here, last + following, np.full_like(here, count + 1)])
    return Mesh(np.vstack([side.vertices, lowest, highest]), np.vstack([side.faces, floor, roof]))
