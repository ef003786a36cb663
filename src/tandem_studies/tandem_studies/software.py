"""Which software makes a study's results."""

import hashlib
import platform
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata, util
from pathlib import Path

from tandem_core.resources import resource

_PACKAGES = (
    "tandem_core",
    "ros-rclpy",
    "numpy",
    "scipy",
    "numba",
    "distributed",
    "optuna",
    "mujoco-core",
)
_OWN = (
    *("agents", "bringup", "core", "evaluation", "geometry", "human", "manipulation"),
    *("navigation", "perception", "rdf", "ros", "sim", "studies", "web"),
)
_ENDINGS = {".py", ".yaml", ".npz", ".ttl", ".urdf", ".xacro"}


@cache
def code_digest() -> str:
    """Of Tandem's code and shipped files, wherever they are installed."""
    specs = [util.find_spec(f"tandem_{name}") for name in _OWN]
    folders = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    digest = hashlib.sha256()
    for folder in (*folders, *map(resource, ("config", "urdf", "worlds"))):
        for file in sorted(it for it in folder.rglob("*") if it.suffix in _ENDINGS):
            digest.update(file.relative_to(folder).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:16]


def versions() -> dict[str, str]:
    found = {"tandem_code": code_digest(), "python": platform.python_version()}
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[name.removesuffix("_core").removesuffix("-core")] = metadata.version(name)
    # Gazebo's Python modules carry no version, so this is from conda's record.
    for record in Path(sys.prefix, "conda-meta").glob("gz-sim-[0-9]*.json"):
        found["gz-sim"] = record.stem.split("-")[2]
    return found
