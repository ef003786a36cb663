"""Builds a part from boxes, cylinders and ellipsoids, joined or cut."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.scenario.assembly import Piece
from tandem_geometry.cad.part_file import CadPart
from tandem_geometry.inertia import Inertia

# Round a cylinder. Its volume is then 0.04% short, and its radius at most 0.03%.
SECTIONS = 128
BALL_SECTIONS = 160  # for a volume within 0.1%
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2


@cache
def built_from(pieces: Sequence[Piece]) -> CadPart:
    from manifold3d import Manifold
    from trimesh.triangles import mass_properties

    whole = Manifold()
    for piece in pieces:
        solid = _solid(piece).transform(piece.pose.matrix()[:3])
        whole = whole - solid if piece.cut else whole + solid
    if whole.is_empty():
        raise InputError("nothing is left of its shapes after the cuts")
    mesh = whole.to_mesh64()
    vertices, faces = np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, dtype=int)
    found = mass_properties(vertices[faces])
    inertia = Inertia(1.0, found.center_mass, found.inertia / found.volume)
    return CadPart(vertices, faces, len(faces), True, "m", "declared", found.volume, inertia, [])


def _solid(piece: Piece) -> Any:
    from manifold3d import Manifold

    if piece.kind == "ellipsoid":
        return Manifold.sphere(0.5, BALL_SECTIONS).scale(piece.size)
    outline = _SQUARE if piece.kind == "box" else _circle()
    ends = [(piece.size[:2], -piece.size[2] / 2), (piece.top or piece.size[:2], piece.size[2] / 2)]
    points = [np.c_[outline * width, np.full(len(outline), z)] for width, z in ends]
    return Manifold.hull_points(np.concatenate(points))


def _circle() -> Array:
    turn = np.linspace(0, math.tau, SECTIONS, endpoint=False)
    return np.column_stack([np.cos(turn) / 2, np.sin(turn) / 2])
