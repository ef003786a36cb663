"""Scenario and model files as layers: their format version, and the files they build on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from tandem_core import VERSION
from tandem_core.scenario.arm import Arm
from tandem_core.scenario.mechanism import Tool
from tandem_core.scenario.person import Person
from tandem_core.scenario.robot import Robot
from tandem_core.scenario.values import Spec
from tandem_core.scenario.world import Part, World
from tandem_core.yaml_file import Node, read_yaml

FORMAT_VERSION = 1
MAX_CHAIN = 32
MODEL_KINDS: dict[str, type[Spec]] = {
    "object": Part,
    "robot": Robot,
    "person": Person,
    "world": World,
    "arm": Arm,
    "tool": Tool,
}


class Documents:
    """The files of one scenario, each read once."""

    def __init__(self) -> None:
        self._read: dict[Path, Node] = {}

    def chain(self, path: Path, link: str, find: Callable[[Node], Path]) -> list[Node]:
        """The file at `path` and those it builds on through the key `link`, base first.

        The layers come without `link` and the keys that describe the file itself.
        """
        layers: list[Node] = []
        visited = [path.resolve()]
        while True:
            document = self._document(path)
            entries = dict(document.value)
            base = entries.pop(link, None)
            layers.insert(0, replace(document, value=entries))
            if base is None or base.value is None:
                return layers
            path = find(base)
            if path.resolve() in visited:
                circle = " -> ".join(file.name for file in (*visited, path))
                raise base.error(f"{link} goes round in a cycle: {circle}")
            if len(visited) >= MAX_CHAIN:
                raise base.error(f"{link} leads through more than {MAX_CHAIN} files")
            visited.append(path.resolve())

    def _document(self, path: Path) -> Node:
        if path not in self._read:
            document = read_yaml(path)
            if not isinstance(document.value, dict):
                raise document.error(
                    f"the file is {document.shown()}; it must hold keys and values"
                )
            check_version(document.value.pop("format_version", None))
            _check_release(document)
            document.value.pop("$schema", None)
            self._read[path] = document
        return self._read[path]


def check_version(version: Node | None) -> None:
    if version is None:
        return
    if type(version.value) is not int or version.value < 1:
        raise version.error(f"format_version is {version.shown()}; it must be {FORMAT_VERSION}")
    if version.value > FORMAT_VERSION:
        raise version.error(
            f"format_version is {version.value}, but this Tandem reads up to {FORMAT_VERSION}; "
            "update Tandem"
        )


def _check_release(document: Node) -> None:
    """Takes the key `works_with` out of a file, unless that is a setting of its own."""
    settings = document.value.get("settings")
    if settings and isinstance(settings.value, dict) and "works_with" in settings.value:
        return
    if (wanted := document.value.pop("works_with", None)) is None:
        return
    try:
        if isinstance(wanted.value, dict | list | None):
            raise InvalidSpecifier
        fits = VERSION in SpecifierSet(wanted.text)
    except InvalidSpecifier:
        cause = f"works_with is {wanted.shown()}; write versions of Tandem, such as '>=0.1,<1'"
        raise wanted.error(cause) from None
    if not fits:
        raise wanted.error(f"the file works with Tandem {wanted.text}, and this is {VERSION}")


def model_kind(layers: Sequence[Node]) -> type[Spec] | None:
    """The kind of model that knows most of these layers' keys, or None where that is a tie."""
    keys = {key for layer in layers for key in layer.value}
    known = {spec: len(keys & spec.model_fields.keys()) for spec in MODEL_KINDS.values()}
    best = [spec for spec, count in known.items() if count == max(known.values())]
    # Every tool names its tcp, so it ties only with what is no tool.
    best = [spec for spec in best if spec is not Tool] or best
    return best[0] if len(best) == 1 else None
