"""A model's levels of detail: named overrides, of which `detail` picks one."""

from collections.abc import Sequence
from dataclasses import replace

from tandem_core.errors import suggestion
from tandem_core.scenario.values import Key, dotted
from tandem_core.yaml_file import Node

LEVEL_KEYS = ("levels", "detail")


def level_names(layers: Sequence[Node]) -> list[str]:
    return list(dict.fromkeys(name for layer in layers for name in _levels_of(layer)))


def with_level_applied(layers: Sequence[Node], key: Key) -> list[Node]:
    """The chosen level follows each layer that declares it, so that later layers still win."""
    chosen = next((it.value["detail"] for it in reversed(layers) if "detail" in it.value), None)
    name = None if chosen is None or chosen.value is None else chosen.text
    names = level_names(layers)
    if chosen is not None and name is not None and name not in names:
        cause = f"{dotted((*key, 'detail'))} is {chosen.shown()}, no level of the model"
        raise chosen.error(f"{cause}; {suggestion(name, names)}")
    applied = []
    for layer in layers:
        own = {word: node for word, node in layer.value.items() if word not in LEVEL_KEYS}
        applied.append(replace(layer, value=own))
        if level := _levels_of(layer).get(name or ""):
            applied.append(level)
    return applied


def _levels_of(layer: Node) -> dict[str, Node]:
    levels = layer.value.get("levels")
    if levels is None or levels.value is None:
        return {}
    if not isinstance(levels.value, dict):
        raise levels.error(f"levels is {levels.shown()}; it must be a mapping, by name")
    for name, level in levels.value.items():
        if not isinstance(level.value, dict):
            raise level.error(f"levels.{name} is {level.shown()}; it must hold the model's keys")
        for word in level.value.keys() & {"model", *LEVEL_KEYS}:
            raise level.value[word].error(f"levels.{name} cannot have a {word} of its own")
    return dict(levels.value)
