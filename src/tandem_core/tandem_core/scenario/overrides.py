"""Turns `--set a.b=VALUE` into one more layer over a scenario."""

from dataclasses import replace
from pathlib import Path

from tandem_core.errors import InputError
from tandem_core.yaml_file import Node, parse_yaml
from tandem_core.yaml_limits import MAX_DEPTH

STEP = "."
"""The `text` of a mapping that stands for one step of an override's path."""


def override_layer(override: str) -> Node:
    """The nested mapping that `a.b=VALUE` stands for."""
    source = f"--set {override if len(override) <= 80 else override[:77] + '...'}"
    path, equals, text = override.partition("=")
    if not equals or not _steps(path):
        raise InputError("write KEY=VALUE, such as people.resident.height=1.6", source)
    return layer_at(path, override_value(text.strip(), source))


def layer_at(path: str, value: Node) -> Node:
    """The nested mapping that has `value` at a dotted key. `a[0].b` is the same as `a.0.b`."""
    if not (keys := _steps(path)):
        raise value.error(f"{path[:80]!r} is no key; write one such as people.resident.height")
    if keys[0] == "extends":
        raise value.error("extends can only be given in a file")
    layer = value
    for key in reversed(keys):
        layer = Node({key: layer}, value.file, value.line, STEP)
    return layer


def override_value(text: str, source: Path | str, line: int | None = None) -> Node:
    """The value that `text` stands for after the equals sign."""
    if not text:
        raise InputError("the value is missing; write null to remove the entry", source, line)
    if text[0] not in "[{\"'" and (len(text.split()) > 1 or text[0] in "#%@&*!|>`"):
        # Colours, sentences and file names mean what they say, whatever YAML would make of them.
        return Node(text, source, line, text)
    try:
        return _at_line(parse_yaml(text, source), line)
    except InputError as error:
        raise InputError(error.cause, source, line) from None


def _steps(path: str) -> list[str]:
    keys = path.strip().replace("[", ".").replace("]", "").split(".")
    return keys if all(keys) and len(keys) <= MAX_DEPTH else []


def _at_line(node: Node, line: int | None) -> Node:
    value = node.value
    if isinstance(value, dict):
        value = {key: _at_line(child, line) for key, child in value.items()}
    elif isinstance(value, list):
        value = [_at_line(child, line) for child in value]
    return replace(node, value=value, line=line)
