"""Where to look for a file that another file names: a map's image and a URDF's meshes."""

import base64
import html
import json
import os
import re
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from unicodedata import normalize
from urllib.parse import unquote

from tandem_core.errors import InputError
from tandem_core.text_file import decoded

# Folders above a file in which another package may lie: enough for src/repo/package/urdf/parts.
SEARCHED_LEVELS = 5
_MESH_NAME = re.compile(r"""(\bfilename\s*=\s*)(["'])(.*?)\2""")


def map_image_places(map_file: Path, name: str) -> list[Path]:
    """The places of the image that a map's YAML file calls `name`, likeliest first."""
    folder = map_file.parent
    # Savers write absolute paths, which break when the pair of files is copied elsewhere.
    bare = PureWindowsPath(name).name
    spellings = (os.path.expanduser(name), name.replace("\\", "/"), bare)  # noqa: PTH111
    return [*(folder / spelling for spelling in spellings), *_spelled_alike(folder / bare)]


def mesh_places(urdf_file: Path, name: str) -> list[Path]:
    """The places of the mesh that a URDF calls `name`, likeliest first."""
    places = _named_places(urdf_file, name)
    if any(map(os.path.isfile, places)):
        return places
    return [*places, *(other for place in places for other in _spelled_alike(place))]


def _spelled_alike(path: Path) -> list[Path]:
    """The files that Windows or macOS would open under this name."""

    def folded(file: Path) -> str:
        return normalize("NFC", file.name).lower()

    with suppress(OSError, ValueError):
        return sorted(other for other in path.parent.iterdir() if folded(other) == folded(path))
    return []


def _named_places(urdf_file: Path, name: str) -> list[Path]:
    folder = urdf_file.absolute().parent
    scheme, is_address, rest = name.strip().replace("\\", "/").partition("://")
    if not is_address:
        return [folder / scheme, folder.parent / scheme]
    if scheme == "file":
        return list(dict.fromkeys(folder / spelling for spelling in (unquote(rest), rest)))
    package, _, rest = rest.partition("/")
    # A package's folder is often renamed, or its URDF and meshes are copied out of it.
    roots = [*package_places(urdf_file, package), folder, folder.parent]
    return list(dict.fromkeys(root / rest for root in roots))


def with_meshes_renamed(text: str, urdf_file: Path, rename: Callable[[Path], str]) -> str:
    """A URDF's text. A missing mesh keeps its name, for the reader's error."""

    def renamed(match: re.Match[str]) -> str:
        found = next(filter(os.path.isfile, mesh_places(urdf_file, html.unescape(match[3]))), None)
        return match[0] if found is None else f'{match[1]}"{html.escape(rename(found))}"'

    return _MESH_NAME.sub(renamed, text)


def with_buffers_embedded(gltf_file: Path) -> bytes:
    """A glTF that needs no other file for its geometry. One that is faulty stays as it is."""
    data = gltf_file.read_bytes()
    with suppress(ValueError, KeyError, TypeError, AttributeError, OSError, InputError):
        document = json.loads(decoded(data, gltf_file))
        outside = [it for it in document["buffers"] if not it["uri"].startswith("data:")]
        for buffer in outside:
            content = base64.b64encode((gltf_file.parent / unquote(buffer["uri"])).read_bytes())
            buffer["uri"] = f"data:application/octet-stream;base64,{content.decode()}"
        if outside:
            return json.dumps(document).encode()
    return data


def package_places(file: Path, package: str) -> list[Path]:
    """Where a ROS package may be: around `file`, then among the installed ones."""
    above = file.absolute().parents
    own = [folder for folder in above if package in (folder.name, _package_name(folder))]
    beside = [folder / package for folder in above[:SEARCHED_LEVELS]]
    sources = [Path(entry) / package for entry in _entries("ROS_PACKAGE_PATH")]
    # Wheels of robot descriptions, such as example-robot-data, install under cmeel.prefix.
    prefixes = [*_entries("AMENT_PREFIX_PATH"), f"{sysconfig.get_path('purelib')}/cmeel.prefix"]
    installed = [Path(prefix, "share", package) for prefix in prefixes]
    return list(dict.fromkeys([*own, *beside, *sources, *filter(os.path.isdir, installed)]))


def _entries(variable: str) -> list[str]:
    return [entry for entry in os.environ.get(variable, "").split(os.pathsep) if entry]


def _package_name(folder: Path) -> str | None:
    try:
        match = re.search(rb"<name>\s*([\w-]+)\s*</name>", (folder / "package.xml").read_bytes())
    except OSError:
        return None
    return match[1].decode() if match else None
