"""Finds the files that a scenario names: built-in scenarios, catalogue models and data files."""

import os
import unicodedata
from pathlib import Path

from tandem_core.errors import suggestion
from tandem_core.resources import resource
from tandem_core.yaml_file import Node

BUILT_IN = "tandem:"
"""Starts the name of a shipped file, as in `tandem:urdf/care_robot.urdf`."""


def built_in_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(resource("config/scenarios").glob("*.yaml"))}


def built_in_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(resource("config/studies").glob("*.yaml"))}


def built_in_models() -> dict[str, Path]:
    """By name. The files of worlds/maps are ROS maps, not models."""
    folders = (resource("config/models"), resource("worlds"))
    files = [path for folder in folders for path in sorted(folder.rglob("*.yaml"))]
    return {path.stem: path for path in files if path.parent.name != "maps"}


def is_file_name(text: str) -> bool:
    """Whether `text` is written as a file, rather than as a built-in name."""
    return any(mark in text for mark in "./\\")


def named_file(node: Node, key: str) -> Path:
    """The existing file that `node` names, relative to the file that holds `node`.

    A value from the command line is relative to the working directory.
    """
    if isinstance(node.value, dict | list) or not node.text or "\0" in node.text:
        raise node.error(f"{key} is {node.shown()}; it must name a file")
    folder = node.file.parent if isinstance(node.file, Path) else Path()
    if node.text.startswith(BUILT_IN):
        spellings = [resource(node.text.removeprefix(BUILT_IN))]
    else:
        slashed = node.text.replace("\\", "/")
        # macOS stores an accent apart from its letter, and editors type the two as one.
        accented = [unicodedata.normalize(form, slashed) for form in ("NFD", "NFC")]
        texts = (node.text, *accented, slashed)
        spellings = [folder / expanded(text) for text in texts]
    for path in spellings:
        if is_file(path):
            return absolute(path)
    raise node.error(f"{key}: {why_missing(spellings[-1])}")


def named_folder(node: Node, key: str) -> str:
    """The absolute name of a folder that is written like a file."""
    if isinstance(node.value, dict | list) or not node.text or "\0" in node.text:
        raise node.error(f"{key} is {node.shown()}; it must name a folder")
    above = node.file.parent if isinstance(node.file, Path) else Path()
    return os.path.realpath(above / expanded(node.text))


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, False also for a name that is too long or out of our reach."""
    return os.path.isfile(path)  # noqa: PTH113


def expanded(name: str | Path) -> Path:
    """With `~` replaced. Unlike `Path.expanduser`, it leaves an unknown `~name` alone."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def absolute(path: Path) -> Path:
    """With folders resolved. A linked file keeps its place, where its companions are."""
    return path.parent.resolve() / path.name


def why_missing(path: Path) -> str:
    """Why `path` is no file, with the nearest name in its folder."""
    if os.path.isdir(path):  # noqa: PTH112
        return f"{path} is a folder, not a file"
    if os.path.exists(path):  # noqa: PTH110
        return f"{path} is not a regular file"
    try:
        ending = path.suffix.lower()
        siblings = [other.name for other in path.parent.iterdir() if other.suffix.lower() == ending]
    except (OSError, ValueError):
        siblings = []
    nearest = suggestion(path.name, siblings).partition(" Valid: ")[0]
    return f"there is no file {path}" + (f"; {nearest}" if siblings else "")
