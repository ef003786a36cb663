"""Turns `--set a.b=VALUE` into one more layer over a scenario."""

from dataclasses import replace

from tandem_core.errors import InputError
from tandem_core.yaml_file import MAX_DEPTH, Node, parse_yaml

STEP = "."
"""The `text` of a mapping that stands for one step of an override's path."""


def override_layer(override: str) -> Node:
    """The nested mapping that `a.b=VALUE` stands for. `a[0].b` is the same as `a.0.b`."""
    source = f"--set {override if len(override) <= 80 else override[:77] + '...'}"
    path, equals, text = override.partition("=")
    keys = path.strip().replace("[", ".").replace("]", "").split(".")
    if not equals or not all(keys) or len(keys) > MAX_DEPTH:
        raise InputError("write KEY=VALUE, such as people.resident.height=1.6", source)
    if keys[0] == "extends":
        raise InputError("extends can only be given in a file", source)
    layer = _value(text.strip(), source)
    for key in reversed(keys):
        layer = Node({key: layer}, source, text=STEP)
    return layer


def _value(text: str, source: str) -> Node:
    if not text:
        raise InputError("the value is missing; write null to remove the entry", source)
    if text[0] not in "[{\"'" and (len(text.split()) > 1 or text[0] in "#%@&*!|>`"):
        # Colours, sentences and file names mean what they say, whatever YAML would make of them.
        return Node(text, source, text=text)
    try:
        return _without_lines(parse_yaml(text, source))
    except InputError as error:
        raise InputError(error.cause, source) from None


def _without_lines(node: Node) -> Node:
    value = node.value
    if isinstance(value, dict):
        value = {key: _without_lines(child) for key, child in value.items()}
    elif isinstance(value, list):
        value = [_without_lines(child) for child in value]
    return replace(node, value=value, line=None)
