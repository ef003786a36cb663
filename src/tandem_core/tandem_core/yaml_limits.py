"""Bounds what a YAML file stands for, with its aliases, before it has cost anything."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import events

from tandem_core.errors import InputError

MAX_BYTES = 4 * 2**20
MAX_DEPTH = 32
MAX_VALUES = 200_000
MAX_CHARACTERS = 4 * MAX_BYTES


@dataclass
class _Extent:
    """Of a value with all that is in it. `height` counts the levels below it."""

    anchor: str | None
    values: int = 1
    characters: int = 0
    height: int = 0


def within_limits(stream: Iterable[Any], file: Path | str) -> Iterator[Any]:
    """The events of a parser, up to one that is too much."""
    anchors: dict[str, _Extent] = {}
    unfinished: list[_Extent] = []
    values = characters = 0
    for event in stream:
        finished = unfinished.pop() if isinstance(event, events.CollectionEndEvent) else None
        if isinstance(event, events.NodeEvent):
            extent = _extent_of(event, anchors)
            values, characters = values + extent.values, characters + extent.characters
            if cause := _excess(values, characters, len(unfinished) + extent.height):
                raise InputError(cause, file, event.start_mark.line + 1)
            if isinstance(event, events.CollectionStartEvent):
                unfinished.append(extent)
            else:
                finished = extent
        if finished and finished.anchor:
            anchors[finished.anchor] = finished
        if finished and unfinished:
            above = unfinished[-1]
            above.values += finished.values
            above.characters += finished.characters
            above.height = max(above.height, finished.height + 1)
        yield event


def _extent_of(event: Any, anchors: dict[str, _Extent]) -> _Extent:
    if isinstance(event, events.AliasEvent):
        return anchors.get(event.anchor) or _Extent(None)
    return _Extent(event.anchor, characters=len(getattr(event, "value", "")))


def _excess(values: int, characters: int, depth: int) -> str | None:
    if values > MAX_VALUES:
        return f"holds more than {MAX_VALUES:,} values, aliases included"
    if characters > MAX_CHARACTERS:
        return f"holds more than {MAX_CHARACTERS:,} characters, aliases included"
    return f"is nested more than {MAX_DEPTH} levels deep" if depth > MAX_DEPTH else None
