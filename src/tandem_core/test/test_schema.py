import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tandem_core.resources import resource
from tandem_core.scenario.catalogue import built_in_scenarios
from tandem_core.scenario.loader import load_scenario, save_scenario
from tandem_core.scenario.reference import reference_text
from tandem_core.scenario.schema import scenario_schema
from tandem_core.yaml_file import parse_yaml, read_yaml

PUBLISHED = json.loads(resource("docs/scenario.schema.json").read_text())


def faults(document):
    return [
        error.message for error in Draft202012Validator(PUBLISHED).iter_errors(document.plain())
    ]


def test_the_published_schema_is_current():
    Draft202012Validator.check_schema(PUBLISHED)
    assert scenario_schema() == PUBLISHED, "write it again as tandem_core.scenario.schema says"


@pytest.mark.parametrize(
    "path", [*built_in_scenarios().values(), Path(__file__).parent / "data" / "version_1.yaml"]
)
def test_it_accepts_shipped_and_saved_files(path, tmp_path):
    save_scenario(load_scenario(path), tmp_path / "saved.yaml")
    assert faults(read_yaml(path)) == []
    assert faults(read_yaml(tmp_path / "saved.yaml")) == []


def test_it_accepts_partial_overrides():
    text = "{extends: apartment, robots: {robot: {lidar: {rays: 90}}}, people: {resident: null}}"
    assert faults(parse_yaml(text, "f")) == []


@pytest.mark.parametrize(
    "text",
    [
        "durration: 3",
        "duration: true",
        "format_version: 2",
        "people: {a: {height: 180}}",
        "people: {a b: {}}",
        "world: {objects: {a: {shapes: [{kind: box}]}}}",
    ],
)
def test_it_refuses_what_the_loader_refuses(text):
    assert faults(parse_yaml(text, "f"))


def test_the_reference_is_current_and_has_every_key():
    manual = resource("docs/reference.md").read_text()
    assert manual == reference_text() + "\n", (
        "write it again as tandem_core.scenario.reference says"
    )
    keys = {key for part in (PUBLISHED, *PUBLISHED["$defs"].values()) for key in part["properties"]}
    assert {key for key in keys if f"`{key}`" not in manual} == set()
