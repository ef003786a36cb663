"""The public view of a run gives what the test put into its recording."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tandem_evaluation.api import InputError, open_run
from tandem_evaluation.records import ObjectChange, Placement, Utterance

STORED = Path(__file__).parent / "data" / "version_1"


@pytest.fixture
def run(scripted):
    script = scripted()
    script.drive(1.0, velocity=(0.5, 0))
    script.recorder.add(Utterance(script.time, "ann", "hello"))
    script.recorder.add(Placement(script.time, "crate", 2, 3, 0, 0, 0, 0, 1))
    script.drive(0.1, touching="crate/body")
    script.recorder.add(ObjectChange(script.time, "crate", False, ""))
    script.result()
    return open_run(str(script.out))


def test_poses_are_given_by_name_for_every_tick(run):
    assert np.allclose(run.times, 0.02 * np.arange(1, 56))
    assert (run.names, run.people) == (["robot", "ann/pelvis"], ["ann"])
    assert np.allclose(run.poses("robot")[:, 0], 0.5 * np.minimum(run.times, 1))
    assert np.allclose(run.poses("ann")[:, :3], (4, 0, 0.2))
    assert np.allclose(run.twists("robot")[:50], (0.5, 0, 0, 0, 0, 0))


def test_furniture_is_where_it_was_put_until_it_is_deleted(run):
    places = run.poses("crate")[:, :2]
    assert np.allclose(places[:49], (0, 3))
    assert np.allclose(places[49:54], (2, 3))
    assert np.isnan(places[54]).all()


def test_contacts_and_events_have_names(run):
    contacts = run.contacts()
    assert np.allclose(contacts.times, [1.02, 1.04, 1.06, 1.08, 1.1])
    assert {*contacts.first, *contacts.second} == {"crate/body", "robot/base_link"}
    assert np.allclose(contacts.positions, (0.75, 0, 0.1))
    assert run.table("speech") == [{"time": 1.0, "speaker": "ann", "text": "hello"}]


def test_a_wrong_name_is_answered_with_the_right_one(run):
    with pytest.raises(InputError, match="did you mean 'robot'"):
        run.poses("robt")
    with pytest.raises(InputError, match="did you mean 'speech'"):
        run.table("speach")


def test_a_stored_run_gives_its_result_even_if_it_was_killed_before_it_had_one(tmp_path):
    expected = json.loads((STORED / "result.json").read_text())
    killed = shutil.copytree(STORED, tmp_path / "killed", ignore=shutil.ignore_patterns("*.json"))
    for run in (open_run(STORED), open_run(killed)):
        assert (run.success, run.seed, run.trace_sha256) == (True, 0, expected["trace_sha256"])
        assert run.metrics["distance_m"] == expected["metrics"]["distance_m"]
    assert not (killed / "result.json").exists()
