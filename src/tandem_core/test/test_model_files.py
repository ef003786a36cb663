"""Levels of detail, versions and attributes of models."""

import pytest

from tandem_core.errors import InputError
from tandem_core.scenario.attributes import attributes_of
from tandem_core.scenario.catalogue import built_in_models
from tandem_core.scenario.loader import load_model, load_scenario, save_scenario
from tandem_core.scenario.scatter import scattered

CRATE = """works_with: ">=0.1,<1"
mass: 2
shapes: [{size: [0.2, 0.2, 0.2]}]
levels:
  full: {mass: 5, contacts: {floor: {friction: 0.3}}}
"""


@pytest.fixture
def load(tmp_path):
    def load(keys, model=CRATE, overrides=()):
        (tmp_path / "crate.yaml").write_text(model)
        (tmp_path / "cell.yaml").write_text(
            f"world: {{objects: {{a: {{model: crate.yaml, {keys}}}}}}}"
        )
        return load_scenario(tmp_path / "cell.yaml", overrides)

    return load


@pytest.mark.parametrize(
    ("keys", "mass", "pairs"),
    [("", 2, []), ("detail: full", 5, ["floor"]), ("detail: full, mass: 7", 7, ["floor"])],
)
def test_a_level_overrides_its_model_and_the_scenario_overrides_both(load, keys, mass, pairs):
    crate = load(keys).world.objects["a"]
    assert (crate.mass, list(crate.contacts), crate.shapes[0].size[0]) == (mass, pairs, 0.2)


def test_a_saved_scenario_needs_no_level(load, tmp_path):
    save_scenario(load("", overrides=["world.objects.a.detail=full"]), tmp_path / "saved.yaml")
    (tmp_path / "crate.yaml").unlink()
    assert load_scenario(tmp_path / "saved.yaml").world.objects["a"].mass == 5


@pytest.mark.parametrize(
    ("keys", "model", "message"),
    [
        ("detail: ful", CRATE, r"cell\.yaml:1: .*no level of the model.*'full'"),
        ("", CRATE.replace("0.1,<1", "7"), r"crate\.yaml:1: the file works with Tandem >=7"),
        ("", CRATE.replace(">=0.1,<1", "newest"), r"crate\.yaml:1: works_with is"),
        ("", CRATE + "  thin: 3", r"crate\.yaml:6: levels\.thin is 3"),
        ("detail: full", CRATE.replace("0.3", "-1"), r"crate\.yaml:5: .*friction is -1"),
    ],
)
def test_a_fault_names_its_file_and_line(load, keys, model, message):
    with pytest.raises(InputError, match=message):
        load(keys, model)


def test_scatter_stays_within_its_bounds_and_follows_the_seed(load):
    scenario = load("pose: {x: 1}, scatter: {x: 0.1, mass: 0.5}")
    drawn = [
        scattered(scenario.model_copy(update={"seed": seed})).world.objects["a"]
        for seed in (0, *range(100))
    ]
    places, masses = [it.pose.x for it in drawn], [it.mass for it in drawn]
    assert drawn[0] == drawn[1]
    assert 0.9 <= min(places) < 0.92 < 1.08 < max(places) <= 1.1
    assert 1 <= min(masses) < 1.2 < 2.8 < max(masses) <= 3


@pytest.mark.parametrize(
    "name",
    [
        "impact_panda",
        "impact_ur10",
        "suction_gripper",
        "rubber_pad",
        "linkage_gripper",
        "cube",
        "fast_conveyor",
    ],
)
def test_every_attribute_has_a_type_and_a_description(name):
    attributes = list(attributes_of(load_model(built_in_models()[name])[1]))
    assert [it["name"] for it in attributes if not (it["type"] and it["description"])] == []


def test_attributes_have_their_units():
    cup = load_model(built_in_models()["suction_gripper"])[1]
    units = {it["name"]: it["unit"] for it in attributes_of(cup)}
    assert [units[f"suction.{it}"] for it in ("vacuum", "radius", "tilt_deg")] == [
        "Pa",
        "m",
        "degrees",
    ]
