"""A model's attributes, each with its type, unit and description."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic.fields import FieldInfo

from tandem_core.scenario.values import Key, Spec, dotted

_TYPES = {bool: "switch", int: "whole number", float: "number", str: "text", tuple: "list"}


def attributes_of(model: Spec, key: Key = ()) -> Iterator[dict[str, object]]:
    """Those that the model or its bases give, and all of each part that they give.

    One with no description of its own has that of its part.
    """
    for name, field in type(model).model_fields.items():
        if name in model.model_fields_set or key:
            for it in _described(getattr(model, name), field, (*key, name)):
                yield it | {"description": it["description"] or type(model).__doc__}


def _described(value: Any, field: FieldInfo, key: Key) -> Iterator[dict[str, object]]:
    if isinstance(value, Spec):
        yield from attributes_of(value, key)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _described(item, field, (*key, name))
    elif isinstance(value, tuple) and value and isinstance(value[0], Spec):
        for index, item in enumerate(value):
            yield from attributes_of(item, (*key, index))
    elif value is not None:
        is_file = isinstance(value, Path)
        yield {
            "name": dotted(key),
            "value": value.name if is_file else value,
            "type": "file" if is_file else _TYPES[type(value)],
            "unit": "degrees"
            if str(key[-1]).endswith("_deg")
            else _unit([field, field.annotation]),
            "description": field.description or "",
        }


def _unit(annotations: list[Any]) -> str:
    for it in annotations:
        if isinstance(it, FieldInfo) and isinstance(it.json_schema_extra, dict):
            return str(it.json_schema_extra["unit"])
        if unit := _unit(list(get_args(it))):
            return unit
    return ""
