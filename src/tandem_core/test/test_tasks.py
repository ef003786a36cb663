"""Settings, statures and actions in scenario files and in requests."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem_core.errors import InputError
from tandem_core.scenario.action import Action, Verb
from tandem_core.scenario.loader import load_scenario, save_scenario
from tandem_core.scenario.tasks import read_task


@pytest.fixture(scope="module")
def cell():
    return load_scenario("workbench")


def heights(scenario):
    return scenario.people["worker"].height, scenario.world.objects["shelf"].pose.z


def test_settings_are_set_from_the_command_line_and_the_last_word_counts():
    assert heights(load_scenario("workbench", ["worker.height=1.55", "shelf.height=1.7"])) == (
        1.55,
        1.7,
    )
    both = ["worker.height=1.55", "people.worker.height=1.9"]
    assert [heights(load_scenario("workbench", order))[0] for order in (both, both[::-1])] == [
        1.9,
        1.55,
    ]


def test_settings_are_set_in_files_and_survive_saving(tmp_path):
    (tmp_path / "low.yaml").write_text(
        "extends: workbench\nworker: {height: 1.6}\nshelf.height: 0.5\n"
    )
    low = load_scenario(tmp_path / "low.yaml")
    assert heights(low) == (1.6, 0.5)
    save_scenario(low, tmp_path / "saved.yaml")
    assert load_scenario(tmp_path / "saved.yaml") == low
    assert heights(load_scenario(tmp_path / "saved.yaml", ["shelf.height=1"])) == (1.6, 1)


# NHANES's own 5th, 50th and 95th percentiles, which a normal distribution meets within 3 mm.
@pytest.mark.parametrize(
    ("text", "metres"), [("P5 female", 1.487), ("p50_male", 1.738), ("P95 Male", 1.866)]
)
def test_a_height_can_be_a_percentile_by_sex(text, metres):
    assert heights(load_scenario("workbench", [f"worker.height={text}"]))[0] == pytest.approx(
        metres, abs=0.003
    )


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("worker.height=155", r"--set worker.height=155: people.worker.height is 155.*in metres"),
        ("worker.height=P100 male", "a percentile from 1 to 99"),
        ("worker.heigth=1.6", "there is no setting worker.heigth; did you mean 'worker.height'"),
        ("shelve.height=1.6", "unknown key shelve; did you mean 'shelf'"),
        ("settings={seed: [duration]}", "needs a name that is no scenario key"),
        ("settings={pace: [peeple.worker.speed]}", "did you mean 'people'"),
        ("people.worker.tasks.0.do=grab", r"tasks.0.do is 'grab'; did you mean"),
    ],
)
def test_faulty_settings_are_explained(override, cause):
    with pytest.raises(InputError, match=cause):
        load_scenario("workbench", [override])


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"do": "pick"}, "actions.0 needs an object to pick"),
        ({"do": "pick", "object": "part1"}, "did you mean 'part_1'"),
        ({"do": "pick", "object": "bench"}, "which is fixed; give it a mass"),
        ({"do": "pick", "target": "part_1"}, "target has no meaning for pick, which takes object"),
        ({"do": "reach"}, "needs one of target, at, pose"),
        ({"do": "reach", "at": [1, 1, 1], "pose": {}}, "pose is a second place beside at"),
        ({"do": "reach", "at": [1, 1]}, "has 2 values; it must have 3"),
        ({"do": "reach", "at": [1, 1, 1], "hand": "both"}, "must be left or right"),
        ({"do": "place", "target": "bench/jig_9"}, "did you mean 'bench/jig_"),
        ({"do": "place", "target": "part_1/screw"}, "needs a mark of the kind rest"),
        ({"do": "fasten", "target": "bench"}, "needs a mark of the kind screw"),
        ({"do": "fasten", "target": "part_1", "object": "part_2"}, "needs a mark of the kind tip"),
        ({"do": "sit", "target": "bench"}, "has no seat"),
        ({"do": "give", "target": "worker"}, "there are none"),
        ({"do": "idle", "seconds": float("nan")}, "must be a number"),
    ],
)
def test_an_action_that_can_never_work_is_refused(cell, action, cause):
    with pytest.raises(InputError, match=cause):
        read_task(json.dumps({"actions": [action]}), "worker", cell)


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["part_1", "left", "cell"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyq"), inner),
    max_leaves=4,
)


@given(
    st.sampled_from(Verb.__args__),
    st.dictionaries(st.sampled_from(list(Action.model_fields)[1:]), VALUES, max_size=3),
)
def test_any_request_is_understood_or_refused_with_its_place(cell, verb, keys):
    try:
        (action,) = read_task(json.dumps({"actions": [{"do": verb, **keys}]}), "worker", cell)
    except InputError as error:
        assert error.file == "request"
    else:
        assert action.in_words().startswith(verb.replace("_", " "))
