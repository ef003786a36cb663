"""Reads scenario and model files into the typed model."""

import os
from collections.abc import Sequence
from pathlib import Path

from tandem_core.errors import InputError, suggestion
from tandem_core.scenario.catalogue import (
    absolute,
    built_in_models,
    built_in_scenarios,
    expanded,
    is_file,
    is_file_name,
    named_file,
    why_missing,
)
from tandem_core.scenario.consistency import check_model, check_scenario
from tandem_core.scenario.documents import MODEL_KINDS, Documents, model_kind
from tandem_core.scenario.layers import Merger
from tandem_core.scenario.levels import level_names
from tandem_core.scenario.overrides import override_layer
from tandem_core.scenario.saving import save_scenario
from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.settings import with_settings_spelled_out
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Spec
from tandem_core.yaml_file import Node, read_yaml

__all__ = [
    "is_model_file",
    "load_model",
    "load_scenario",
    "load_unchecked",
    "load_with_source",
    "model_levels",
    "save_scenario",
]

# As `--set` takes them, or as layers.
Overrides = Sequence[str | Node]


def load_scenario(
    name_or_path: str | Path, overrides: Overrides = (), seed: int | None = None
) -> Scenario:
    """A built-in scenario or a file, with `a.b=VALUE` overrides and then the seed applied.

    Checks that need geometry are added by `tandem_geometry.scenario_checks.load_checked`.
    """
    return load_with_source(name_or_path, overrides, seed)[0]


def load_with_source(
    name_or_path: str | Path, overrides: Overrides = (), seed: int | None = None
) -> tuple[Scenario, Source]:
    """As `load_scenario`, with the means to point at the line of any key."""
    scenario, source = load_unchecked(name_or_path, overrides, seed)
    check_scenario(scenario, source)
    return scenario, source


def load_unchecked(
    name_or_path: str | Path, overrides: Overrides = (), seed: int | None = None
) -> tuple[Scenario, Source]:
    """Each value is checked on its own, but not against the others."""
    path = _scenario_file(name_or_path)
    documents = Documents()
    layers = documents.chain(path, "extends", _extended_file)
    # A file is named after itself, not after the one that it extends.
    own_name = Node(path.stem, path, 1, os.fsencode(path.stem).decode(errors="replace"))
    layers.insert(-1, Node({"name": own_name}, path, 1))
    layers += [it if isinstance(it, Node) else override_layer(it) for it in overrides]
    if seed is not None:
        layers.append(Node({"seed": Node(seed, "--seed", text=str(seed))}, "--seed"))
    tree = Merger(documents).merge(with_settings_spelled_out(layers), Scenario)
    source = Source(Node(tree.value, path, 1))
    return source.validated(Scenario), source


def is_model_file(path: Path) -> bool:
    """Whether a YAML file has more keys of a model than of a scenario."""
    document = read_yaml(path)
    keys = set(document.value) if isinstance(document.value, dict) else set()
    of_scenario = len(keys & {*Scenario.model_fields, "extends"} - {"format_version"})
    return any(len(keys & spec.model_fields.keys()) > of_scenario for spec in MODEL_KINDS.values())


def model_levels(path: Path) -> list[str]:
    return level_names(Documents().chain(path, "model", _model_file))


def load_model(path: Path, detail: str | None = None) -> tuple[str, Spec, Source]:
    """A model file on its own: its kind (one of `MODEL_KINDS`), content and source."""
    documents = Documents()
    layers = documents.chain(path, "model", _model_file)
    spec = model_kind(layers) or _first_kind_that_fits(layers)
    if detail is not None:
        layers.append(Node({"detail": Node(detail, path, 1, detail)}, path, 1))
    source = Source(Merger(documents).merge(layers, spec))
    model = source.validated(spec)
    check_model(model, source)
    return next(kind for kind, known in MODEL_KINDS.items() if known is spec), model, source


def _first_kind_that_fits(layers: list[Node]) -> type[Spec]:
    """Keys that several kinds share, such as `height`, are a whole model for only one."""
    keys = {key for layer in layers for key in layer.value}
    whole = (MODEL_KINDS["person"], MODEL_KINDS["arm"])
    return next((spec for spec in whole if keys <= spec.model_fields.keys()), MODEL_KINDS["object"])


def _scenario_file(name_or_path: str | Path) -> Path:
    built_in = built_in_scenarios()
    if isinstance(name_or_path, str) and name_or_path in built_in:
        return built_in[name_or_path]
    path = expanded(name_or_path)
    if is_file(path / "scenario.yaml"):
        return path / "scenario.yaml"
    if is_file(path):
        return path
    if isinstance(name_or_path, Path) or is_file_name(name_or_path):
        raise InputError(why_missing(path))
    raise InputError(f"there is no scenario {name_or_path!r}; {suggestion(name_or_path, built_in)}")


def _extended_file(node: Node) -> Path:
    return _built_in_or_file(node, "extends", built_in_scenarios())


def _model_file(node: Node) -> Path:
    return _built_in_or_file(node, "model", built_in_models())


def _built_in_or_file(node: Node, key: str, built_in: dict[str, Path]) -> Path:
    if isinstance(node.value, dict | list) or is_file_name(node.text):
        return named_file(node, key)
    if node.text not in built_in:
        raise node.error(
            f"{key}: {node.shown()} is not built in; {suggestion(node.text, built_in)}"
        )
    return absolute(built_in[node.text])
