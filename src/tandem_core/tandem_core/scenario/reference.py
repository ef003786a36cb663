"""The manual's reference of scenario keys, made from the schema.

To publish it: `./tandem exec python -m tandem_core.scenario.reference > docs/reference.md`
"""

import json
from collections.abc import Iterator
from typing import Any

from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.schema import Schema, scenario_schema
from tandem_core.scenario.values import PATTERN_NAMES

_HEAD = """# Scenario reference

Every key, generated from [the schema](scenario.schema.json) by `tandem_core.scenario.reference`.
[Scenario files](scenarios.md) says how they are written and put together. A key in bold has no
default, but may come from a model. Lengths are metres, times seconds and masses kilograms; keys in
degrees end in `_deg`."""
_WORDS = {"number": "number", "integer": "whole number", "boolean": "switch", "string": "text"}


def reference_text() -> str:
    strict, written = Scenario.model_json_schema(), scenario_schema()
    # Some keys, such as `extends`, are gone by the time that a file has been loaded.
    parts = {"Scenario": _with_keys_of(strict, written)}
    parts |= {
        name: _with_keys_of(it, written["$defs"][name]) for name, it in strict["$defs"].items()
    }
    in_order = ["Scenario"]
    for name in in_order:
        in_order += [it for it in dict.fromkeys(_parts_of(parts[name])) if it not in in_order]
    return "\n\n".join([_HEAD, *(_section(name, parts) for name in in_order)])


def _with_keys_of(strict: Schema, written: Schema) -> Schema:
    more = {key: it for key, it in written["properties"].items() if key not in strict["properties"]}
    return strict | {"properties": strict["properties"] | more}


def _parts_of(rule: Any) -> Iterator[str]:
    """The names of the sections that a rule refers to, at any depth."""
    if isinstance(rule, dict):
        if isinstance(rule.get("$ref"), str):
            yield rule["$ref"].rpartition("/")[2]
        for key, inner in rule.items():
            yield from _parts_of(inner) if key != "$defs" else ()
    elif isinstance(rule, list):
        for inner in rule:
            yield from _parts_of(inner)


def _section(name: str, parts: dict[str, Schema]) -> str:
    part = parts[name]
    lines = [f"## {name}", "", " ".join(part["description"].split()), ""]
    lines += ["| Key | Value | Default | Meaning |", "|---|---|---|---|"]
    for key, rule in part["properties"].items():
        label = f"**`{key}`**" if key in part.get("required", ()) else f"`{key}`"
        inner = next(_parts_of(rule), None)
        meaning = rule.get("description") or (parts[inner]["description"] if inner else "")
        unit = f" {rule['unit']}" if "unit" in rule and rule["unit"] != "m" else ""
        cells = label, _value(rule) + unit, _default(rule), " ".join(meaning.split())
        lines.append(f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |")
    return "\n".join(lines)


def _default(rule: Schema) -> str:
    default = rule.get("default")
    if default is None or isinstance(default, dict) or default in ("", []):
        return ""
    return f"`{default}`" if isinstance(default, str) else json.dumps(default)


def _value(rule: Schema) -> str:
    if "$ref" in rule:
        name = next(_parts_of(rule))
        return f"[{name}](#{name.lower()})"
    if "anyOf" in rule:
        return " or ".join(_value(it) for it in rule["anyOf"] if it.get("type") != "null")
    if "enum" in rule or "const" in rule:
        return ", ".join(f"`{it}`" for it in rule.get("enum") or [rule["const"]])
    kind = rule["type"] if isinstance(rule["type"], str) else rule["type"][0]
    if kind == "array":
        return _list(rule)
    if kind == "object":
        return _mapping(rule)
    if rule.get("format") == "path":
        return "file"
    return PATTERN_NAMES.get(rule.get("pattern", "")) or _WORDS[kind] + _range(rule)


def _list(rule: Schema) -> str:
    if items := [_value(it) for it in rule.get("prefixItems", ())]:
        return f"{len(items)} × ({items[0]})" if len(set(items)) == 1 else f"[{', '.join(items)}]"  # noqa: RUF001
    return f"list of {_value(rule['items'])}"


def _mapping(rule: Schema) -> str:
    entries = [*rule.get("patternProperties", {}).values(), rule.get("additionalProperties")]
    keys = _value(rule["propertyNames"]) if "enum" in rule.get("propertyNames", ()) else "name"
    entry = next((it for it in entries if isinstance(it, dict) and it), None)
    return f"{_value(entry)}, by {keys}" if entry else "mapping"


def _range(rule: Schema) -> str:
    low, high = (rule.get(it.lower(), rule.get(f"exclusive{it}")) for it in ("Minimum", "Maximum"))
    if low is None:
        return "" if high is None else f" up to {high:g}"
    start = f"over {low:g}" if "exclusiveMinimum" in rule else f"from {low:g}"
    return f" {start}" if high is None else f" {start} to {high:g}"


if __name__ == "__main__":
    print(reference_text())
