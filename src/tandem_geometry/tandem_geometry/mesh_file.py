"""Reads mesh files: STL, OBJ, COLLADA, glTF, PLY and whatever else trimesh does."""

import io
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tandem_core.errors import InputError
from tandem_core.text_file import decoded, read_bytes

SIZE_LIMIT = 200 * 2**20


@cache
def read_mesh(file: Path) -> Any:
    """One trimesh, which must not be changed. It is in metres where the file says its unit."""
    mesh, metres = read_unscaled(file)
    mesh.vertices = mesh.vertices * (metres or 1.0)
    return mesh


def read_unscaled(file: Path, **options: object) -> tuple[Any, float | None]:
    """One trimesh, and the metres of its unit if the file says. `options` are for its loader."""
    import trimesh

    if not (data := read_bytes(file, SIZE_LIMIT)):
        raise InputError("is empty", file)
    kind = file.suffix.lower()[1:]
    source: Path | io.BytesIO = file
    if kind == "obj" or (kind == "stl" and not _is_binary_stl(data, file)):
        # Names and comments may be in any code page, which trimesh then has to guess.
        with suppress(InputError):
            source = io.BytesIO(decoded(data, file).encode())
    try:
        scene = trimesh.load_scene(source, kind, skip_materials=True, **options)
        metres = trimesh.units.unit_conversion(scene.units, "meters") if scene.units else None
        whole = scene.to_mesh()
        mesh = trimesh.Trimesh(whole.vertices, whole.faces, process=False)
    # Each format's library has errors of its own.
    except Exception as error:
        raise InputError(f"cannot be read as a mesh: {error}", file) from None
    if not len(mesh.faces) or not np.isfinite(mesh.vertices).all():
        raise InputError("holds no usable triangles", file)
    return mesh, metres


def _is_binary_stl(data: bytes, file: Path) -> bool:
    """Its header may begin with `solid` too, so only its length tells."""
    count = int.from_bytes(data[80:84], "little")
    if len(data) == 84 + 50 * count:
        return True
    if b"facet" in data[:2000].replace(b"\0", b"").lower() or b"\0" not in data:
        return False
    cause = f"has {len(data):,} bytes, and the {count:,} triangles of its header need"
    raise InputError(f"{cause} {84 + 50 * count:,}; it may be cut short", file)
