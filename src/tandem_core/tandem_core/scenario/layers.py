"""Merges the layers of a scenario (models, extended files, the file, overrides) into one tree.

The merge follows the typed model, so that it can expand `model` keys, resolve file names, and
refuse unknown keys and wrong types where they were written. Later layers win.
"""

import string
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from tandem_core.errors import suggestion
from tandem_core.scenario.catalogue import built_in_models, is_file_name, named_file, named_folder
from tandem_core.scenario.documents import Documents, model_kind
from tandem_core.scenario.levels import with_level_applied
from tandem_core.scenario.overrides import STEP
from tandem_core.scenario.stature import PERCENTILE_FORM, Stature, stature_of
from tandem_core.scenario.values import Folder, Key, Spec, dotted
from tandem_core.yaml_file import Node
from tandem_core.yaml_limits import MAX_VALUES

_SWITCH_WORDS = {"yes": True, "on": True, "no": False, "off": False}
_EXPECTED = {float: "a number", int: "a whole number", bool: "true or false", str: "text"}


@cache
def alternatives(annotation: Any) -> tuple[Any, ...]:
    """The bare types that an annotation allows."""
    if get_origin(annotation) is Annotated:
        return alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return tuple(kind for member in get_args(annotation) for kind in alternatives(member))
    return (annotation,)


class Merger:
    """One merge. It reads each model file once."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._catalogue = built_in_models()
        self._values = 0

    def merge(self, layers: Sequence[Node], annotation: Any, key: Key = ()) -> Node:
        """The value at `key`, from the layers that give one. None of them is null."""
        self._values += 1
        if self._values > MAX_VALUES:
            raise layers[-1].error(f"with its models, the scenario exceeds {MAX_VALUES:,} values")
        kinds = [kind for kind in alternatives(annotation) if kind is not NoneType]
        if get_origin(kinds[0]) is dict:
            return self._named_entries(layers, get_args(kinds[0])[1], key)
        if get_origin(kinds[0]) is tuple:
            return self._list(layers, get_args(kinds[0]), key)
        if isinstance(kinds[0], type) and issubclass(kinds[0], Spec):
            return self._spec(layers, kinds[0], key)
        return _scalar(layers[-1], kinds, key)

    def _spec(self, layers: Sequence[Node], spec: type[Spec], key: Key) -> Node:
        fields = spec.model_fields
        stacks = _stacks(layers, key, "model: NAME" if "model" in fields else next(iter(fields)))
        if "model" in fields:
            chosen = _since_null(stacks.get("model", []))
            models = self._model_layers(chosen[-1], spec, key) if chosen else []
            stacks = _stacks(with_level_applied([*models, *layers], key), key)
        entries = {}
        for name, stack in stacks.items():
            if name not in fields:
                valid = [*fields, "extends"] if "physics" in fields else list(fields)
                cause = f"unknown key {dotted((*key, name))}; {suggestion(name, valid)}"
                raise stack[-1].error(cause)
            if name != "model" and (given := _since_null(stack)):
                entries[name] = self.merge(given, fields[name].annotation, (*key, name))
        return replace(layers[-1], value=entries)

    def _model_layers(self, named: Node, spec: type[Spec], key: Key) -> list[Node]:
        """The model that `named` names, after the models that it builds on."""
        label = dotted((*key, "model"))

        def find(node: Node) -> Path:
            if isinstance(node.value, dict | list):
                raise node.error(f"{label} is {node.shown()}; it must name a model or a file")
            if is_file_name(node.text):
                return named_file(node, label)
            if node.text not in self._catalogue:
                hint = suggestion(node.text, self._models_of(spec))
                raise node.error(f"{label}: there is no model {node.shown()}; {hint}")
            return self._catalogue[node.text]

        layers = self._documents.chain(find(named), "model", find)
        kind = model_kind(layers)
        if kind is not None and kind is not spec:
            hint = suggestion(named.text, self._models_of(spec))
            raise named.error(f"{label}: {named.shown()} is a model of another kind; {hint}")
        return layers

    def _models_of(self, spec: type[Spec]) -> list[str]:
        def find(node: Node) -> Path:
            return self._catalogue.get(node.text) or named_file(node, "model")

        return [
            name
            for name, path in self._catalogue.items()
            if model_kind(self._documents.chain(path, "model", find)) in (spec, None)
        ]

    def _named_entries(self, layers: Sequence[Node], annotation: Any, key: Key) -> Node:
        stacks = _stacks(layers, key, "NAME")
        entries = {}
        for name, stack in stacks.items():
            if given := _since_null(stack):
                _refuse_mistyped_name(stacks, name, key)
                entries[name] = self.merge(given, annotation, (*key, name))
            elif NoneType in alternatives(annotation):
                entries[name] = stack[-1]
            elif all(layer.value is None for layer in stack):
                hint = suggestion(name, (other for other in stacks if other != name))
                cause = f"{dotted((*key, name))} is empty, which removes an entry, but none has"
                raise stack[-1].error(f"{cause} that name (write {{}} to add one); {hint}")
        return replace(layers[-1], value=entries)

    def _list(self, layers: Sequence[Node], members: tuple[Any, ...], key: Key) -> Node:
        """A list replaces the one below it; an override's path can reach into it."""
        stacks: list[list[Node]] = []
        for layer in layers:
            if isinstance(layer.value, list):
                stacks = [[item] for item in layer.value]
            elif isinstance(layer.value, dict) and layer.text == STEP:
                _patch_item(stacks, layer, key)
            else:
                raise layer.error(f"{dotted(key)} is {layer.shown()}; it must be a list")
        if members[-1] is not Ellipsis and len(stacks) != len(members):
            cause = f"{dotted(key)} has {len(stacks)} values; it must have {len(members)}"
            raise layers[-1].error(cause)
        items = [
            self.merge(stack, members[0 if members[-1] is Ellipsis else index], (*key, index))
            for index, stack in enumerate(stacks)
        ]
        return replace(layers[-1], value=items)


def _stacks(layers: Sequence[Node], key: Key, example: str = "KEY") -> dict[str, list[Node]]:
    """For each key of these mappings, the values that the layers give it."""
    stacks: dict[str, list[Node]] = {}
    for layer in layers:
        if not isinstance(layer.value, dict):
            form = example if ":" in example else f"{example}: ..."
            cause = f"{dotted(key)} is {layer.shown()}; it must be a mapping, such as {{{form}}}"
            raise layer.error(cause)
        for name, child in layer.value.items():
            stacks.setdefault(name, []).append(child)
    return stacks


def _since_null(stack: list[Node]) -> list[Node]:
    """A null removes everything below it."""
    nulls = [index for index, layer in enumerate(stack) if layer.value is None]
    return stack[nulls[-1] + 1 :] if nulls else stack


def _patch_item(stacks: list[list[Node]], step: Node, key: Key) -> None:
    ((index, item),) = step.value.items()
    if index not in map(str, range(len(stacks) + 1)):
        cause = f"{dotted(key)} is a list of {len(stacks)}, counted from 0; it has no item {index}"
        raise step.error(cause)
    if int(index) == len(stacks):
        stacks.append([])
    if item.value is None:
        del stacks[int(index)]
    else:
        stacks[int(index)].append(item)


def _refuse_mistyped_name(stacks: dict[str, list[Node]], name: str, key: Key) -> None:
    """`--set people.residnet.height=1.6` would otherwise quietly add a second person."""
    stack = stacks[name]
    if any(layer.text != STEP or "model" in layer.value for layer in stack):
        return
    stem = name.rstrip(string.digits)
    others = [other for other in stacks if other.rstrip(string.digits) != stem]
    if nearest := get_close_matches(name, others, n=1, cutoff=0.8):
        raise stack[0].error(
            f"there is no {dotted((*key, name))}; did you mean '{nearest[0]}'? "
            f"To add it, first --set {dotted((*key, name))}={{}}"
        )


def _scalar(node: Node, kinds: list[Any], key: Key) -> Node:
    words = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
    if any(type(node.value) is type(word) and node.value == word for word in words):
        return node
    if Path in kinds:
        return replace(node, value=named_file(node, dotted(key)))
    if Folder in kinds:
        return replace(node, value=named_folder(node, dotted(key)))
    if Stature in kinds:
        return _stature(node, key)
    if not isinstance(node.value, dict | list | None):
        for kind in kinds:
            if (value := _as_kind(node, kind)) is not None:
                return replace(node, value=value)
    expected = [_EXPECTED[kind] for kind in kinds if kind in _EXPECTED]
    hint = f"it must be {expected[0]}" if expected else suggestion(node.text, map(str, words))
    raise node.error(f"{dotted(key)} is {node.shown()}; {hint}")


def _stature(node: Node, key: Key) -> Node:
    metres = stature_of(node.text) if isinstance(node.value, str) else None
    if type(node.value) in (int, float):
        metres = float(node.value)
    if metres is None:
        hint = f"it must be a number of metres, or {PERCENTILE_FORM}"
        raise node.error(f"{dotted(key)} is {node.shown()}; {hint}")
    return replace(node, value=metres)


def _as_kind(node: Node, kind: Any) -> Any:
    """The scalar as a `kind`, or None. Nothing is converted that would change its meaning."""
    value = node.value
    if kind is str:
        return node.text
    if kind is bool:
        return value if isinstance(value, bool) else _SWITCH_WORDS.get(node.text.lower())
    if isinstance(value, bool | str):
        return None
    if kind is float:
        return float(value)
    if kind is int and (isinstance(value, int) or value.is_integer()):
        return int(value)
    return None
