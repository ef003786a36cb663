import json

import pytest

from tandem_core.frames import Pose2
from tandem_evaluation.records import Alert, Finding, TaskEvent
from tandem_evaluation.results import conclude

NO_TASK = "robots.robot.search=null"


def finds(run, x=4.0, y=1.5, posture="fallen", stamp=None):
    time = run.time if stamp is None else stamp
    run.recorder.add(Finding(time, run.time, "robot", "studio", posture, True, x, y, 0.2))


def concludes(run, conclusion):
    if conclusion in ("fall", "no_answer"):
        run.recorder.add(Alert(run.time, "robot", conclusion, "studio", "fallen", 4, 1.5, 0.2))
    run.recorder.add(TaskEvent(run.time, "robot", "done", conclusion))


def test_a_found_fall_is_measured_from_the_truth(scripted):
    run = scripted()
    run.does("fallen", behind_furniture=True)
    run.drive(0.02)
    run.drive(2, (0, 0.5))
    run.drive(5.98, (0.5, 0))
    finds(run)
    run.recorder.add_estimate("robot", run.time, Pose2(2.99 + 0.03, 1.04))
    run.drive(2)
    concludes(run, "fall")
    result = run.result()
    assert result.success
    expected = {
        "found": True,
        "false_finding": False,
        "time_to_find_s": 8.0,
        "finding_error_m": 0.0,
        "face_seen": True,
        "alerted": True,
        "time_to_alert_s": 10.0,
        "fallen": True,
        "behind_furniture": True,
        "person_contacts": 0,
        "person_touches": 0,
        "collisions": 0,
        "distance_m": 3.99,
        "closest_approach_m": pytest.approx(4 - 2.99 - 0.2 - 0.25),
        "localisation_rms_m": 0.05,
        "localisation_max_m": 0.05,
        "min_separation_m": pytest.approx(4 - 2.99 - 0.2 - 0.22, abs=0.005),
    }
    assert {name: result.metrics[name] for name in expected} == expected
    stored = json.loads((run.out / "result.json").read_text())
    assert (stored["format_version"], stored["scenario"], stored["sim_seconds"]) == (
        1,
        "studio",
        10,
    )
    assert stored["details"]["true_posture"] == "fallen"


@pytest.mark.parametrize("conclusion", ["fall", "no_answer", "well", "nobody", None])
@pytest.mark.parametrize(
    ("activity", "override", "right"),
    [
        ("fallen", "people.ann.answers=true", "fall"),
        ("lying", "people.ann.answers=false", "no_answer"),
        ("walking", "people.ann.answers=true", "well"),
        (None, "people.ann.present=false", "nobody"),
    ],
)
def test_only_the_right_conclusion_succeeds(scripted, activity, override, right, conclusion):
    run = scripted(override)
    if activity:
        run.does(activity)
    run.drive(0.1)
    if conclusion not in ("nobody", None):
        finds(run)
    if conclusion:
        concludes(run, conclusion)
    result = run.result()
    assert result.success == (conclusion == right)
    assert result.details["expected_conclusion"] == right
    assert result.metrics["found"] == (activity is not None and conclusion not in ("nobody", None))


@pytest.mark.parametrize(("x", "is_true"), [(2.65, True), (2.55, False)])
def test_a_finding_counts_within_1_2_m_of_the_body(scripted, x, is_true):
    run = scripted()
    run.does("fallen")
    run.drive(0.1)
    finds(run, x=x, y=1)
    concludes(run, "fall")
    result = run.result()
    assert (result.success, result.metrics["found"]) == (is_true, is_true)
    assert result.metrics["false_finding"] == (not is_true)


def test_a_corrected_finding_counts_from_its_correction(scripted):
    run = scripted()
    run.drive(1)
    finds(run, x=0)
    run.drive(2)
    finds(run, stamp=1.0)
    assert run.result().metrics["time_to_find_s"] == 3.0


def test_finding_a_visitor_does_not_excuse_missing_a_fall(scripted):
    run = scripted("people.bob={}")
    run.does("standing")
    run.does("fallen", "bob")
    run.drive(0.1)
    finds(run, posture="standing")
    concludes(run, "well")
    result = run.result()
    assert (result.success, result.details["person"]) == (False, "bob")


def test_a_fall_after_the_conclusion_is_not_held_against_it(scripted):
    run = scripted()
    run.does("standing")
    run.drive(0.1)
    finds(run, posture="standing")
    concludes(run, "well")
    run.drive(0.1)
    run.does("fallen")
    assert run.result().success


def test_touches_are_counted_once_and_told_apart_by_who_moved(scripted):
    run = scripted()
    run.does("fallen")
    run.drive(0.2, (0.3, 0))
    run.drive(0.2, touching="ann/l_calf")  # drives into her, and is stopped
    run.drive(0.2)
    run.drive(0.2, touching="ann/r_calf")  # still the same touch
    run.drive(1)
    run.drive(0.2, (-0.3, 0), touching="ann/l_calf")  # she shoves the standing robot away
    run.drive(1)
    run.drive(0.1, touching="ann/l_calf")
    run.drive(0.1, (0.3, 0), touching="ann/l_calf")  # it sets off against her
    run.drive(0.2, touching="crate/body")
    run.recorder.add_contact(run.time, "ann/pelvis", "crate/body", (0, 0, 0))
    finds(run)
    concludes(run, "fall")
    result = run.result()
    counts = [result.metrics[name] for name in ("person_contacts", "person_touches", "collisions")]
    assert counts == [2, 3, 4]
    assert not result.success


@pytest.mark.parametrize(
    ("second_leg", "touching", "reached", "success"),
    [(2, None, 2, True), (1.2, None, 1, False), (2, "walls/body", 2, False)],
)
def test_a_tours_claims_are_checked_against_the_true_pose(
    scripted, second_leg, touching, reached, success
):
    run = scripted(NO_TASK, "robots.robot.tour.goals=[[1, 0], [1, 1]]")
    run.drive(2, (0.5, 0))
    for _ in range(2):
        run.recorder.add(TaskEvent(run.time, "robot", "goal_reached", "", 1, 0))
    run.drive(second_leg, (0, 0.5))
    run.recorder.add(TaskEvent(run.time, "robot", "goal_reached", "", 1, 1))
    run.drive(0.1, touching=touching)
    result = run.result()
    assert (result.metrics["goals_reached"], result.metrics["goals_total"]) == (reached, 2)
    assert result.success == success


@pytest.mark.parametrize(
    ("touching", "interrupted", "success"),
    [(None, None, True), ("crate/body", None, False), (None, "stopped by SIGTERM", False)],
)
def test_without_a_task_a_run_must_end_untouched(scripted, touching, interrupted, success):
    run = scripted(NO_TASK)
    run.drive(0.1, touching=touching)
    assert run.result(interrupted).success == success


def test_a_recording_without_an_end_never_succeeds(scripted):
    run = scripted(NO_TASK)
    run.drive(0.1)
    run.recorder.close()
    assert conclude(run.out).reason == "the recording stops before the run's end"


def test_a_run_that_never_recorded_still_gets_a_result(scripted):
    run = scripted()
    run.recorder.close()
    (run.out / "run.h5").unlink()
    result = conclude(run.out, "the simulator crashed")
    assert (result.success, result.reason, result.sim_seconds) == (
        False,
        "the simulator crashed",
        0,
    )


@pytest.mark.parametrize("touching", [None, "crate/body"])
def test_parts_with_no_target_do_not_excuse_a_collision(scripted, touching):
    part = "{material: wood, pose: {x: 2, y: 2, z: 0.1}, shapes: [{size: [0.2, 0.2, 0.2]}]}"
    assembly = f"assembly={{operator: {{present: false}}, parts: {{block: {part}}}}}"
    run = scripted("robots.robot.search=null", assembly)
    run.drive(0.2, velocity=(0.5, 0), touching=touching)
    assert run.result().success == (touching is None)
