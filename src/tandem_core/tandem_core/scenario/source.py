"""Where each value of a scenario was written, and the wording of what is wrong with one."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, get_args, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from tandem_core.errors import InputError
from tandem_core.scenario.layers import alternatives
from tandem_core.scenario.values import PATTERN_MEANINGS, Key, Spec, dotted
from tandem_core.yaml_file import Node

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

SpecT = TypeVar("SpecT", bound=Spec)
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
_RANGE_ERRORS = ("greater_than", "greater_than_equal", "less_than", "less_than_equal")


@dataclass(frozen=True)
class Source:
    """The merged tree of a scenario or model."""

    tree: Node

    def error(self, key: Key, cause: str) -> InputError:
        """An error that reads `KEY cause`, at the line of `key` or of the nearest key above it."""
        return self.nearest(key)[0].error(f"{dotted(key)} {cause}")

    def nearest(self, key: Key) -> tuple[Node, Key]:
        """The deepest value that was written on the way to `key`, and its own key."""
        node = self.tree
        for depth, step in enumerate(key):
            children = dict(enumerate(node.value)) if isinstance(node.value, list) else node.value
            if not isinstance(children, dict) or step not in children:
                return node, key[:depth]
            node = children[step]
        return node, key

    def validated(self, spec: type[SpecT]) -> SpecT:
        try:
            return spec.model_validate(self.tree.plain())
        except ValidationError as error:
            raise self._explained(error.errors()[0], spec) from None

    def _explained(self, error: "ErrorDetails", spec: type[Spec]) -> InputError:
        node, key = self.nearest(error["loc"])
        kind, context = error["type"], error.get("ctx", {})
        if kind == "missing":
            return self.error(error["loc"], f"is missing{self._missing_hint(spec, key)}")
        if kind == "string_pattern_mismatch":
            rule = PATTERN_MEANINGS[context["pattern"]]
        elif kind in _RANGE_ERRORS:
            rule = _range_rule(*_field_at(spec, key))
        elif kind == "too_long":
            rule = f"it may have at most {context['max_length']:,}"
        elif kind == "too_short":
            rule = f"it needs at least {context['min_length']}"
        else:
            rule = (
                error["msg"].replace("Input should", "it must").replace("String should", "it must")
            )
        if error["loc"][-1] == "[key]":
            return node.error(f"{dotted(key[:-1])} has the key {key[-1]!r}; {rule}")
        return self.error(key, f"is {node.shown()}; {rule}")

    def _missing_hint(self, spec: type[Spec], key: Key) -> str:
        owner = alternatives(_field_at(spec, key)[1])[0]
        return "; give it, or a model that has it" if "model" in owner.model_fields else ""


def _field_at(spec: type[Spec], key: Key) -> tuple[FieldInfo, Any]:
    """The last field on the way to `key`, and the annotation of the value at `key`."""
    field = FieldInfo()
    annotation: Any = spec
    for step in key:
        kind = alternatives(annotation)[0]
        if get_origin(kind) is dict:
            annotation = get_args(kind)[1]
        elif get_origin(kind) is tuple:
            annotation = get_args(kind)[0]
        else:
            field = kind.model_fields[step]
            annotation = field.annotation
    return field, annotation


def _range_rule(field: FieldInfo, annotation: Any) -> str:
    constraints = [*field.metadata, *FieldInfo.from_annotation(annotation).metadata]
    bounds = {
        name: f"{getattr(constraint, name):.12g}"
        for name in _BOUNDS
        for constraint in constraints
        if hasattr(constraint, name)
    }
    if bounds.keys() == {"ge", "le"}:
        span = f"{bounds['ge']} to {bounds['le']}"
    else:
        span = " and ".join(f"{_BOUNDS[name]} {bound}" for name, bound in bounds.items())
    if field.title:
        return f"{field.title} ({span})"
    return f"it must be {span}" + (f". {field.description}" if field.description else "")
