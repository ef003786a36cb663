"""What a bag says of a message type, so that a reader needs no ROS."""

import json
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_directory

_DELIMITER = "=" * 80


def type_name(kind: Any) -> str:
    """Such as `tf2_msgs/msg/TFMessage`."""
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


def definition(name: str) -> str:
    """Its .msg file, then that of each type within it, as rosbag2 joins them."""
    within = [it["type_name"] for it in _hashes(name) if it["type_name"] != name]
    parts = [f"{_DELIMITER}\nMSG: {it.replace('/msg/', '/')}\n{_text(it)}" for it in within]
    return "\n".join([_text(name), *parts])


def type_hash(name: str) -> str:
    return next(it["hash_string"] for it in _hashes(name) if it["type_name"] == name)


def _hashes(name: str) -> list[dict[str, str]]:
    """Of the type itself, and of all within it."""
    return list(json.loads(_file(name, "json").read_bytes())["type_hashes"])


def _text(name: str) -> str:
    return _file(name, "msg").read_text(encoding="utf-8")


def _file(name: str, ending: str) -> Path:
    package, _, within = name.partition("/")
    return Path(get_package_share_directory(package), f"{within}.{ending}")
