"""Meshes in the form in which the page loads them.

That is the numbers of vertices and of triangles as two uint32, then each vertex's position, normal
and linear colour as nine float32, then three uint32 a triangle.
"""

import hashlib
import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.cad.surface import spans_of
from tandem_geometry.mesh_file import read_mesh

# Radians between a face and its corner's mean normal, beyond which an edge is drawn sharp.
CREASE, SMOOTH = 0.45, math.pi
_WHITE = (1.0, 1.0, 1.0)
_HAVE_MATERIALS = (".dae", ".obj", ".glb", ".gltf")


class Piece(NamedTuple):
    vertices: Array
    faces: Array
    color: tuple[float, ...] = _WHITE


class Meshes:
    """Each is known by a key from the moment it is offered, and made when it is first asked for."""

    def __init__(self) -> None:
        self._makers: dict[str, Callable[[], bytes]] = {}

    def offer_file(self, file: Path, crease: float = CREASE, own_colors: bool = False) -> str:
        def make() -> bytes:
            return packed(_pieces_of(file, own_colors), crease)

        return self._offer(f"{file} {file.stat().st_mtime_ns} {own_colors}".encode(), make)

    def offer(self, vertices: Array, faces: Array) -> str:
        make = partial(packed, [Piece(vertices, faces)], CREASE)
        return self._offer(vertices.tobytes() + faces.tobytes(), make)

    def __contains__(self, key: str) -> bool:
        return key in self._makers

    def __getitem__(self, key: str) -> bytes:
        return self._makers[key]()

    def _offer(self, identity: bytes, make: Callable[[], bytes]) -> str:
        key = hashlib.sha256(identity).hexdigest()[:16]
        self._makers.setdefault(key, cache(make))
        return key


def packed(pieces: list[Piece], crease: float) -> bytes:
    corners = np.concatenate([_corners(piece, crease) for piece in pieces]).astype("<f4")
    vertices, numbers = _distinct(corners)
    header = np.array([len(vertices), len(corners) // 3], "<u4")
    return bytes(header.tobytes() + vertices.tobytes() + numbers.astype("<u4").tobytes())


def _corners(piece: Piece, crease: float) -> Array:
    """A row of position, normal and colour for each corner of each triangle."""
    triangles = piece.vertices[piece.faces]
    spans = np.repeat(spans_of(triangles), 3, axis=0)
    places, numbers = _distinct(points := triangles.reshape(-1, 3))
    around = np.zeros((len(places), 3))
    np.add.at(around, numbers, spans)
    flat, mean = _unit(spans), _unit(around)[numbers]
    is_round = (flat * mean).sum(axis=1, keepdims=True) >= math.cos(crease)
    colors = np.broadcast_to(piece.color, points.shape)
    return np.hstack([points, np.where(is_round, mean, flat).round(3) + 0.0, colors])


def _distinct(rows: Array) -> tuple[Array, Array]:
    """The distinct rows, and for each row its number among them."""
    rows = np.ascontiguousarray(rows)
    _, firsts, numbers = np.unique(
        rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True
    )
    return rows[firsts], numbers


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30))


def _pieces_of(file: Path, own_colors: bool) -> list[Piece]:
    """Materials are a luxury: where they cannot be read, the mesh is shown without."""
    if own_colors and file.suffix.lower() in _HAVE_MATERIALS:
        import trimesh

        with suppress(Exception):
            scene = trimesh.load_scene(file)
            metres = trimesh.units.unit_conversion(scene.units, "meters") if scene.units else 1.0
            meshes = [it for it in scene.dump() if len(getattr(it, "faces", ()))]
            if meshes:
                return [Piece(it.vertices * metres, it.faces, _color_of(it)) for it in meshes]
    mesh = read_mesh(file)
    return [Piece(np.asarray(mesh.vertices), np.asarray(mesh.faces))]


def _color_of(mesh: Any) -> tuple[float, ...]:
    levels = getattr(getattr(mesh.visual, "material", None), "main_color", None)
    return _WHITE if levels is None else tuple((np.array(levels[:3]) / 255) ** 2.2)
