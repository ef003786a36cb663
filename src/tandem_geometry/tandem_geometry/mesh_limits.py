"""Refuses a glTF or COLLADA file that stands for far more than it holds."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from tandem_core.errors import InputError

SIZE_LIMIT = 200 * 2**20
# Twice what a binary STL of that size has.
MAX_TRIANGLES = 10_000_000
MAX_NUMBERS = 20 * MAX_TRIANGLES
MAX_NODES = 100_000
_NUMBERS_OF = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


def require_at_most(count: float, limit: int, what: str, file: Path) -> None:
    if count > limit:
        raise InputError(f"unpacks to more than {limit:,} {what}", file)


def check_gltf(document: Any, file: Path) -> None:
    """An accessor needs no data of its own."""
    accessors = document.get("accessors", ())
    numbers = sum(abs(it["count"]) * _NUMBERS_OF.get(it["type"], 16) for it in accessors)
    require_at_most(numbers, MAX_NUMBERS, "numbers", file)
    require_at_most(len(document.get("nodes", ())), MAX_NODES, "nodes", file)


def check_collada(root: Element, file: Path) -> None:
    """A node may hold instances of others, and those again."""
    named = {f"#{it.get('id')}": it for it in root.iter() if it.get("id")}

    def parts(element: Element) -> Iterable[Element]:
        target = element.get("url") if element.tag.endswith(("_node", "_geometry")) else None
        return [named[target]] if target in named else element

    @cache
    def extent(element: Element) -> tuple[int, int]:
        """The nodes in it, and the characters of their text."""
        inner = [extent(part) for part in parts(element)]
        nodes = element.tag.endswith("node") + sum(nodes for nodes, _ in inner)
        return nodes, len(element.text or "") + sum(characters for _, characters in inner)

    try:
        nodes, characters = extent(root)
    except RecursionError:
        raise InputError("has nodes that hold each other without end", file) from None
    require_at_most(nodes, MAX_NODES, "nodes", file)
    require_at_most(characters, 4 * SIZE_LIMIT, "bytes", file)
