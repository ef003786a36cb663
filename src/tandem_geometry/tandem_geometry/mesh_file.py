"""Reads mesh files: STL, OBJ, COLLADA, glTF, PLY, OFF and STEP."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from tandem_core.errors import InputError
from tandem_core.json_file import read_json
from tandem_core.text_file import decoded, read_bytes, require_file
from tandem_core.xml_file import parse_xml, without_declaration
from tandem_geometry import mesh_limits
from tandem_geometry.mesh_limits import MAX_TRIANGLES, SIZE_LIMIT, require_at_most
from tandem_geometry.step_file import step_as_glb

STEP_ENDINGS = (".step", ".stp")
ENDINGS = (".stl", ".obj", ".dae", ".gltf", ".glb", ".ply", ".off", *STEP_ENDINGS)
_FARTHEST = 1e15
# Numbers are separated by spaces, so a comma in one can only be a locale's decimal mark.
_DECIMAL_COMMA = re.compile(r",(?<=\d,)(?=\d)")


@cache
def read_mesh(file: Path) -> Any:
    """One trimesh, which must not be changed. It is in metres where the file says its unit."""
    mesh, metres = read_unscaled(file)
    mesh.vertices = mesh.vertices * (metres or 1.0)
    return mesh


def read_unscaled(file: Path) -> tuple[Any, float | None]:
    """One trimesh, and the metres of its unit if the file says."""
    import trimesh

    scene = read_scene(file)
    with _explained(file):
        metres = trimesh.units.unit_conversion(scene.units, "meters") if scene.units else None
        whole = scene.to_mesh()
        mesh = trimesh.Trimesh(whole.vertices, whole.faces, process=False)
    _check_triangles(mesh.vertices, mesh.faces, file)
    return mesh, metres


def read_scene(file: Path, materials: bool = False) -> Any:
    """A trimesh scene, in which the file's bodies are still apart."""
    import trimesh

    if file.suffix.lower() not in ENDINGS:
        raise InputError(f"is no mesh that Tandem reads; those are {', '.join(ENDINGS)}", file)
    if not (data := read_bytes(file, SIZE_LIMIT)):
        raise InputError("is empty", file)
    with _explained(file):
        options = {"resolver": trimesh.resolvers.FilePathResolver(str(file))}
        scene = trimesh.load_scene(**options | _prepared(data, file), skip_materials=not materials)
        placed = (scene.geometry[scene.graph[it][1]] for it in scene.graph.nodes_geometry)
        triangles = sum(len(getattr(it, "faces", ())) for it in placed)
    require_at_most(triangles, MAX_TRIANGLES, "triangles", file)
    return scene


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError:
        raise
    # Each format's library has errors of its own.
    except Exception as error:
        raise InputError(f"cannot be read as a mesh: {error}", file) from None


def _prepared(data: bytes, file: Path) -> dict[str, Any]:
    """The arguments with which trimesh reads the file rightly, and at a bounded cost."""
    kind, options = file.suffix.lower()[1:], dict[str, Any]()
    if file.suffix.lower() in STEP_ENDINGS:
        kind, data, options = "glb", step_as_glb(data, file), {"merge_primitives": True}
    elif kind == "glb" and data.startswith(b"glTF"):
        if header := data[20 : 20 + int.from_bytes(data[12:16], "little")]:
            options["resolver"] = _gltf_buffers(header, file)
    elif kind == "gltf":
        data = decoded(data, file).encode()
        options["resolver"] = _gltf_buffers(data, file)
    elif kind in ("obj", "dae") or (kind == "stl" and not _is_binary_stl(data, file)):
        # Names and comments may be in any code page, which trimesh then has to guess.
        with suppress(InputError):
            data = _plain(decoded(data, file), kind).encode()
    if kind == "dae":
        mesh_limits.check_collada(parse_xml(data, file).root, file)
    return {"file_obj": io.BytesIO(data), "file_type": kind, **options}


def _gltf_buffers(text: bytes, file: Path) -> dict[str, bytes]:
    """Of a document within the limits: those that are in files of their own, by address."""
    mesh_limits.check_gltf(document := read_json(text, file), file)
    addresses = [it["uri"] for it in document.get("buffers", ()) if "uri" in it]
    files = {it: file.parent / unquote(it) for it in addresses if not it.startswith("data:")}
    require_at_most(sum(map(require_file, files.values())), SIZE_LIMIT, "bytes", file)
    return {address: read_bytes(path, SIZE_LIMIT) for address, path in files.items()}


def _plain(text: str, kind: str) -> str:
    """In the one spelling that trimesh reads. It passes over an OBJ's other lines in silence."""
    if kind == "obj":
        text = re.sub(r"\n +", "\n", text.replace("\t", " "))
    return _DECIMAL_COMMA.sub(".", without_declaration(text))


def _check_triangles(vertices: Any, faces: Any, file: Path) -> None:
    if not len(faces) or (vertices.shape[1:], faces.shape[1:]) != ((3,), (3,)):
        raise InputError("holds no usable triangles", file)
    if not 0 <= faces.min() <= faces.max() < len(vertices):
        raise InputError(f"has a face with a corner beyond its {len(vertices):,} vertices", file)
    if not np.abs(vertices).max() < _FARTHEST:
        raise InputError("holds no usable triangles: a corner is not finite, or is far off", file)


def _is_binary_stl(data: bytes, file: Path) -> bool:
    """Its header may begin with `solid` too, so only its length tells."""
    count = int.from_bytes(data[80:84], "little")
    if len(data) == 84 + 50 * count:
        return True
    if b"facet" in data[:2000].replace(b"\0", b"").lower() or b"\0" not in data:
        return False
    cause = f"has {len(data):,} bytes, and the {count:,} triangles of its header need"
    raise InputError(f"{cause} {84 + 50 * count:,}; it may be cut short", file)
