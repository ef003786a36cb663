"""Where the files that ship with Tandem are, and where derived files are cached."""

import os
from functools import cache
from pathlib import Path

_SHARE = Path("share/tandem_bringup")


@cache
def resource_root() -> Path:
    """The folder that holds config/, urdf/, worlds/ and launch/: the checkout, else the install."""
    above = Path(__file__).resolve().parents
    if (above[2] / "tandem_core").is_dir() and above[2].name == "src":
        return above[3]
    prefixes = [Path(entry) for entry in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)]
    for prefix in (*above, *prefixes):
        if prefix.is_absolute() and (prefix / _SHARE / "config").is_dir():
            return (prefix / _SHARE).resolve()
    raise FileNotFoundError(f"{_SHARE} is not installed; source the workspace's setup file")


def resource(relative: str) -> Path:
    """A shipped file or folder, such as `config/scenarios`."""
    return resource_root() / relative


def own_command() -> str:
    """What the user types to start Tandem: in a checkout, from a wheel, or on stock ROS 2."""
    if (resource_root() / "pyproject.toml").exists():
        return "./tandem"
    return "tandem" if (resource_root() / "tandem").exists() else "ros2 run tandem_bringup tandem"


def cache_dir() -> Path:
    """A folder for files that can be made again: $TANDEM_CACHE, or tandem in the user's cache."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("TANDEM_CACHE") or user_cache / "tandem")
    folder.mkdir(parents=True, exist_ok=True)
    return folder
