"""Whole searches. test/trials/search.py measures rates over many more seeds."""

import json

import h5py
import pytest

WELL = "people.resident.fall.probability=0"
CASES = {
    "empty": ("people.resident.present=false", "time_of_day=21:00", "robots.robot.search.rounds=1"),
    "asleep": (WELL, "time_of_day=03:00", "people.resident={room: bedroom, posture: lying}"),
    "sitting": (WELL, "time_of_day=10:00", "people.resident={room: kitchen, posture: sitting}"),
    "facing": (WELL, "people.resident.pose={x: 4.9, y: 4.6, yaw_deg: 110}"),
    "silent": (WELL, "people.resident={pose: {x: 4.9, y: 4.6, yaw_deg: -70}, answers: false}"),
    "hidden": ("time_of_day=02:00", "people.resident.fall={probability: 1, behind_furniture: 1}"),
    "blind": (WELL, "people.resident.pose={x: 4.9, y: 4.6}", "robots.robot.camera.range=0.3"),
}


@pytest.mark.parametrize(
    ("case", "posture", "conclusion"),
    [
        pytest.param("asleep", "lying", "well", marks=pytest.mark.long),
        pytest.param("sitting", "sitting", "well", marks=pytest.mark.long),
        ("facing", "standing", "well"),
        pytest.param("silent", "standing", "no_answer", marks=pytest.mark.long),
        ("hidden", "fallen", "fall"),
    ],
)
def test_the_resident_is_found_and_judged_rightly(tandem, case, posture, conclusion):
    result = tandem.run("apartment", *CASES[case], seed=1).result
    details, metrics = result["details"], result["metrics"]
    assert (details["reported_posture"], details["conclusion"]) == (posture, conclusion)
    assert result["success"]
    assert metrics["found"]
    assert metrics["alerted"] == (conclusion != "well")
    assert metrics["person_contacts"] == 0
    assert metrics["behind_furniture"] == (case == "hidden")
    if case in ("facing", "silent"):
        assert metrics["face_seen"] == (case == "facing")


def test_a_robot_without_depth_finds_nobody(tandem):
    result = tandem.run("apartment", *CASES["blind"], "duration=3").result
    assert not result["metrics"]["found"]
    assert not result["success"]


@pytest.mark.long
def test_an_empty_flat_is_searched_in_vain_and_the_cup_stays_on_the_tray(tandem):
    empty = tandem.run("apartment", *CASES["empty"])
    assert empty.result["details"]["conclusion"] == "nobody"
    metrics = empty.result["metrics"]
    assert (metrics["false_finding"], metrics["alerted"], metrics["collisions"]) == (
        False,
        False,
        0,
    )
    assert metrics["distance_m"] > 15
    with h5py.File(empty.out / "run.h5") as run:
        last = run["states/index"][-1]
        row = int(last["first_row"]) + json.loads(run["states/casts"][last["cast"]]).index("cup")
        assert run["states/poses"][row][2] == pytest.approx(0.7, abs=0.01)
