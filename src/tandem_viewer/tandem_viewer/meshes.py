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
from tandem_geometry.mesh_file import read_mesh, read_scene

# Radians between two faces, beyond which their edge is drawn sharp.
CREASE, SMOOTH = 0.6, math.pi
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
    vertices, faces = zip(*(_shaded(piece, crease) for piece in pieces), strict=True)
    starts = np.cumsum([0, *map(len, vertices)])
    rows = np.concatenate(vertices).astype("<f4")
    corners = np.concatenate([it + start for it, start in zip(faces, starts, strict=False)])
    header = np.array([len(rows), len(corners) // 3], "<u4")
    return bytes(header.tobytes() + rows.tobytes() + corners.astype("<u4").tobytes())


def _shaded(piece: Piece, crease: float) -> tuple[Array, Array]:
    """Rows of position, normal and colour, and the row of each corner.

    Faces that no crease parts make a patch, and a point gets a normal for each of its patches.
    """
    import trimesh

    triangles = piece.vertices[piece.faces]
    points, numbers = _distinct(triangles.reshape(-1, 3) + 0.0)
    spans = spans_of(triangles)
    pairs = trimesh.graph.face_adjacency(numbers.reshape(-1, 3))
    is_round = _unit(spans)[pairs].prod(axis=1).sum(axis=1) >= math.cos(crease)
    patches = trimesh.graph.connected_component_labels(pairs[is_round], len(triangles))
    keys, corners = _distinct(np.column_stack([numbers, np.repeat(patches, 3)]))
    normals = np.zeros((len(keys), 3))
    np.add.at(normals, corners, np.repeat(spans, 3, axis=0))
    colors = np.broadcast_to(piece.color, normals.shape)
    return np.hstack([points[keys[:, 0]], _unit(normals), colors]), corners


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
            scene = read_scene(file, materials=True)
            metres = trimesh.units.unit_conversion(scene.units, "meters") if scene.units else 1.0
            meshes = [it for it in scene.dump() if len(getattr(it, "faces", ()))]
            if meshes:
                return [Piece(it.vertices * metres, it.faces, _color_of(it)) for it in meshes]
    mesh = read_mesh(file)
    return [Piece(np.asarray(mesh.vertices), np.asarray(mesh.faces))]


def _color_of(mesh: Any) -> tuple[float, ...]:
    levels = getattr(getattr(mesh.visual, "material", None), "main_color", None)
    return _WHITE if levels is None else tuple((np.array(levels[:3]) / 255) ** 2.2)
