"""A scenario's settings: short names, such as `shelf.height`, that stand for its keys."""

from dataclasses import replace

from tandem_core.errors import suggestion
from tandem_core.scenario.documents import Documents
from tandem_core.scenario.layers import Merger
from tandem_core.scenario.overrides import STEP
from tandem_core.scenario.scenario import Scenario
from tandem_core.yaml_file import Node
from tandem_core.yaml_limits import MAX_DEPTH

_KEYS = {*Scenario.model_fields, "extends"}
# Files that are older than these keys may have settings of the same names, which then win.
_FREE_KEYS = {"arm_controller", "early_exits", "baseline", "start_from", "assembly"}


def with_settings_spelled_out(layers: list[Node]) -> list[Node]:
    """Each value that a layer gives to a setting becomes a layer of its own, right after it."""
    settings = _declared(layers)
    first_words = {name.partition(".")[0] for name in settings}
    spelled_out = []
    for layer in layers:
        given = {key: node for key, node in layer.value.items() if key.split(".")[0] in first_words}
        rest = {key: node for key, node in layer.value.items() if key not in given}
        for key, node in rest.items():
            if settings and key not in _KEYS:
                raise node.error(f"unknown key {key[:80]}; {suggestion(key, _KEYS | first_words)}")
        spelled_out.append(replace(layer, value=rest))
        for key, node in given.items():
            spelled_out += _layers_for(key, node, settings)
    return spelled_out


def _declared(layers: list[Node]) -> dict[str, list[str]]:
    declaring = [layer for layer in layers if "settings" in layer.value]
    blocks = [replace(layer, value={"settings": layer.value["settings"]}) for layer in declaring]
    merged = Merger(Documents()).merge(blocks, Scenario).value if blocks else {}
    declared: dict[str, Node] = merged["settings"].value if merged else {}
    for name, targets in declared.items():
        if name.partition(".")[0] in _KEYS - _FREE_KEYS or not all(name.split(".")):
            raise targets.error(f"the setting {name!r} needs a name that is no scenario key")
        for target in targets.value:
            steps = target.value.split(".")
            if steps[0] not in Scenario.model_fields or not all(steps) or len(steps) > MAX_DEPTH:
                hint = suggestion(steps[0], Scenario.model_fields)
                raise target.error(f"settings.{name} names {target.shown()}, not a key; {hint}")
    return {name: targets.plain() for name, targets in declared.items()}


def _layers_for(name: str, node: Node, settings: dict[str, list[str]]) -> list[Node]:
    if name in settings:
        return [_layer(target, node) for target in settings[name]]
    if not isinstance(node.value, dict):
        raise node.error(f"there is no setting {name[:80]}; {suggestion(name, settings)}")
    children = node.value.items()
    return [
        each for key, child in children for each in _layers_for(f"{name}.{key}", child, settings)
    ]


def _layer(target: str, node: Node) -> Node:
    for key in reversed(target.split(".")):
        node = replace(node, value={key: node}, text=STEP)
    return node
