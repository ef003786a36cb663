"""The JSON Schema of scenario files as users write them.

To publish it: `./tandem exec python -m tandem_core.scenario.schema > docs/scenario.schema.json`
"""

import json
from typing import Any

from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.stature import PERCENTILE_PATTERN

Schema = dict[str, Any]
_NULL = {"type": "null"}
_NOTES = ("description", "default", "unit")


def scenario_schema() -> Schema:
    """Any key may come from `extends` or a model, so none is required, and each may be null."""
    strict = Scenario.model_json_schema()
    schema = _partial(strict)
    schema["$defs"] = {name: _partial(part) for name, part in strict["$defs"].items()}
    # A list replaces the one below it, so its items are always whole.
    for name in ("Shape", "Place", "Opening", "Action", "ArmTask"):
        schema["$defs"][name]["required"] = strict["$defs"][name]["required"]
    height = schema["$defs"]["Person"]["properties"]["height"]
    height |= {"type": ["number", "string", "null"], "pattern": PERCENTILE_PATTERN}
    for name in ("Part", "Robot", "Person", "World", "Arm", "Tool"):
        schema["$defs"][name]["properties"] |= {
            "levels": {"type": ["object", "null"], "description": "Overrides, by name."},
            "detail": {"type": ["string", "null"], "description": "One of the model's levels."},
        }
    schema["properties"] |= {
        "works_with": {"type": "string", "description": "Versions of Tandem, such as >=0.1,<1."},
        "format_version": {"const": 1, "description": "Left out, it is 1."},
        "extends": _nullable({"type": "string", "description": "A built-in scenario or a file."}),
        "$schema": {"type": "string", "description": "For editors. Tandem ignores it."},
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _partial(strict: Schema) -> Schema:
    return {
        "description": strict["description"],
        "type": "object",
        "additionalProperties": False,
        "properties": {name: _nullable(field) for name, field in strict["properties"].items()},
    }


def _nullable(field: Schema) -> Schema:
    notes = {key: field[key] for key in _NOTES if field.get(key) is not None}
    if isinstance(notes.get("default"), dict):
        del notes["default"]
    rules = {key: rule for key, rule in field.items() if key not in _NOTES}
    if rules.get("type") == "boolean":
        return notes | {"enum": [True, False, "yes", "no", "on", "off", None]}
    choices = [_relaxed(choice) for choice in rules.get("anyOf", [rules]) if choice != _NULL]
    if len(choices) == 1 and "type" in choices[0] and not choices[0].keys() & {"enum", "const"}:
        return notes | choices[0] | {"type": [choices[0]["type"], "null"]}
    return notes | {"anyOf": [*choices, _NULL]}


def _relaxed(strict: Schema) -> Schema:
    rules = {key: rule for key, rule in strict.items() if key not in ("title", "format")}
    if "patternProperties" in rules:
        named = rules["patternProperties"]
        rules["patternProperties"] = {name: _nullable(entry) for name, entry in named.items()}
        rules["additionalProperties"] = False
    return rules


def schema_text() -> str:
    return json.dumps(scenario_schema(), indent=1)


if __name__ == "__main__":
    print(schema_text())
