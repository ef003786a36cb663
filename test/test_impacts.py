"""The impact lab's scenarios, its links, and the commands that work from its runs."""

import csv
import json
from pathlib import Path

import h5py
import numpy as np
import pytest

from tandem_core.errors import InputError
from tandem_core.resources import resource
from tandem_geometry.scenario_checks import load_checked

ALONE, FREE_PORT = "baseline=null", "arm_controller.address=tcp://127.0.0.1:0"
SAVED = Path(__file__).parent / "data" / "state_version_1.h5"


@pytest.fixture(scope="module")
def toss(tandem):
    return tandem.run("toss", seed=3)


@pytest.fixture(scope="module")
def grab(tandem):
    return tandem.run("grab", ALONE, seed=3)


def last_pose(run, name):
    with h5py.File(run.out / "run.h5") as file:
        state = file["states/index"][-1]
        row = json.loads(file["states/casts"][state["cast"]]).index(name)
        return file["states/poses"][int(state["first_row"]) + row]


def test_a_toss_lands_on_the_belt_sooner_than_the_slow_way(toss):
    result, metrics = toss.result, toss.result["metrics"]
    assert result["success"], result["reason"]
    assert result["details"]["ended_by"] == "zero_relative_conveyor_velocity"
    assert metrics["landing_error_m"] < 0.1
    # Beyond the 0.855 m that a Panda reaches, its tool included.
    assert last_pose(toss, "carton")[0] > 1.3
    assert metrics["cycle_time_s"] < metrics["baseline_cycle_time_s"]
    assert (metrics["impacts"], metrics["impacts_detected"], metrics["baseline_impacts"]) == (
        1,
        1,
        0,
    )
    assert "Noticed after" in (toss.out / "report.html").read_text()


def test_cartons_are_packed_by_contact(tandem):
    run = tandem.run("box", ALONE, "arm_controller.box.items=[carton_1, carton_2]")
    assert run.result["success"], run.result["reason"]
    gap = last_pose(run, "carton_2")[:3] - last_pose(run, "carton_1")[:3]
    assert gap == pytest.approx([0.12, 0, 0], abs=0.003)
    assert run.result["metrics"]["impacts"] >= 6


def test_two_arms_meet_a_carton_at_speed_and_lift_it(grab):
    metrics = grab.result["metrics"]
    assert grab.result["success"], grab.result["reason"]
    assert metrics["grab_speed_min_m_s"] >= 0.3
    assert last_pose(grab, "carton")[2] == pytest.approx(0.89 + 0.2, abs=0.02)
    assert (metrics["impacts_detected"], metrics["false_alarms"]) == (2, 0)


@pytest.mark.parametrize("scenario", ["toss", "grab"])
def test_the_same_scenario_runs_on_gazebo(tandem, scenario):
    result = tandem.run(scenario, ALONE, "physics.engine=gazebo").result
    assert result["success"], result["reason"]


def test_the_planner_reaches_on_mujoco(tandem):
    result = tandem.run("reach", "physics.engine=mujoco", "targets=2").result
    assert (result["success"], result["metrics"]["targets_reached"]) == (True, 2)


def test_a_blind_arm_fails(tandem):
    run = tandem.run("toss", ALONE, "tracker.present=false", "duration=3")
    assert (run.status, run.result["metrics"]["landed"]) == (1, False)


def test_a_target_that_no_throw_reaches_is_named_as_the_cause(tandem):
    run = tandem.run("toss", ALONE, "belt.distance=9", "arm_controller.settle=0")
    assert run.status == 1
    assert "no throw of panda reaches the target" in run.stderr


def test_items_that_do_not_fit_the_tote_are_refused():
    with pytest.raises(InputError, match=r"items\.2 is carton_3, which lacks 0\.03 m of room"):
        load_checked("box", ["arm_controller.box.inside=[0.256, 0.15]"])


def test_a_weak_cup_loses_its_seal(tandem):
    run = tandem.run("toss", ALONE, "arms.panda.tool.suction.vacuum=3500", "duration=3")
    assert (run.status, run.result["metrics"]["seals_lost"] > 0) == (1, True)


def test_a_controller_gives_the_same_run_over_click(tandem, grab):
    run = tandem.run("grab", ALONE, "link=click", FREE_PORT, seed=3)
    assert run.result["trace_sha256"] == grab.result["trace_sha256"]


@pytest.mark.long
def test_it_does_its_job_over_ros_with_delay_and_loss(tandem):
    result = tandem.run("toss", ALONE, "link=ros", "delay=0.002", "loss=0.05").result
    assert result["success"], result["reason"]


@pytest.mark.parametrize("link", ["process", "click", "ros"])
def test_a_controller_of_ones_own_runs_over_every_link(tandem, link):
    run = tandem.run(resource("docs/examples/nod.yaml"), f"arm_controller.link={link}", FREE_PORT)
    assert run.result["sim_seconds"] == pytest.approx(1, abs=0.003)
    with h5py.File(run.out / "run.h5") as file:
        first_joint = file["arms/panda/joint_states"][:, 1]
    assert np.ptp(first_joint) == pytest.approx(0.5 / np.pi, abs=0.002)


def test_a_fault_in_it_names_its_line(tandem, tmp_path):
    text = resource("docs/examples/nod.py").read_text()
    (tmp_path / "nod.py").write_text(text.replace("speeds[0]", "speeds[9]"))
    run = tandem.start_run(
        resource("docs/examples/nod.yaml"), f"arm_controller.file={tmp_path}/nod.py"
    )
    assert run.status == 2
    assert "nod.py:11" in run.stderr and "Traceback" not in run.stderr


def test_a_run_goes_on_from_just_before_its_impact(tandem, grab, tmp_path):
    assert tandem("save", grab.out, "--out", tmp_path).status == 0
    same = tandem.run(tmp_path)
    assert last_pose(same, "carton") == pytest.approx(last_pose(grab, "carton"), abs=1e-3)
    with h5py.File(same.out / "run.h5") as file:
        start, touch = file["states/index"][0]["time"], file["contacts/events"][0]["time"]
    assert start > 0.3 and touch - start == pytest.approx(0.02, abs=0.002)
    assert not tandem.run(tmp_path, "world.objects.carton.mass=12").result["success"]


def test_a_state_of_version_1_opens(tandem):
    assert tandem.run("grab", ALONE, f"start_from={SAVED}", seed=3).result["success"]


@pytest.mark.long
def test_a_motion_learned_from_runs_does_the_job(tandem, toss, tmp_path):
    other = tandem.run("toss", ALONE, seed=4)
    learning = tandem("learn", toss.out, other.out, "--out", tmp_path / "approach.json")
    assert "from 2 runs" in learning.stdout, learning.stderr
    result = tandem.run(
        "toss", ALONE, f"arm_controller.approach={tmp_path}/approach.json", seed=5
    ).result
    assert result["success"], result["reason"]


def test_the_monitor_tells_what_the_controller_did_not_expect(tandem):
    """A ball that is thrown at the elbow."""
    ball = "{mass: 0.5, pose: {x: 0.1, y: -0.6, z: 0.8}, velocity: {y: 3}, "
    ball += "shapes: [{kind: ellipsoid, size: [0.1, 0.1, 0.1]}]}"
    run = tandem.run(
        resource("docs/examples/nod.yaml"), f"world.objects.ball={ball}", "duration=0.25"
    )
    metrics = run.result["metrics"]
    assert (metrics["impacts"], metrics["impacts_detected"], metrics["unexpected_alarms"]) == (
        1,
        1,
        1,
    )


def test_the_monitor_finds_the_same_impact_in_a_run_and_in_a_csv_log(tandem, toss, tmp_path):
    with h5py.File(toss.out / "run.h5") as file:
        states, touch = file["arms/panda/joint_states"][:], file["contacts/events"][0]["time"]
    kinds = ("position", "velocity", "torque")
    header = ["time", *(f"panda_joint{n}.{kind}" for kind in kinds for n in range(1, 8))]
    np.savetxt(tmp_path / "log.csv", states, delimiter=",", header=",".join(header), comments="")
    (of_run,) = json.loads(tandem("monitor", toss.out, "--json").stdout)
    (of_log,) = json.loads(
        tandem("monitor", tmp_path / "log.csv", "--scenario=toss", "--json").stdout
    )
    assert of_run["time_s"] == of_log["time_s"] == pytest.approx(touch, abs=0.003)
    assert (of_run["expected"], of_log["expected"]) == (True, False)
    assert of_run["impulse_n_s"][2] > 0


@pytest.mark.parametrize(
    ("overrides", "ended_by", "status"),
    [
        (["release.y=3"], "fallen_below_floor", 1),
        (["release.y=3", "early_exits=null", "early_exits.zero_velocity={}"], "zero_velocity", 0),
        ([], "zero_relative_conveyor_velocity", 0),
    ],
)
def test_early_exits_end_a_run(tandem, overrides, ended_by, status):
    run = tandem.run("free_toss", *overrides)
    assert (run.result["details"]["ended_by"], run.status) == (ended_by, status)
    assert 0.3 < run.result["sim_seconds"] < 2.5


@pytest.mark.long
def test_a_study_of_free_tosses_has_the_rows_of_whole_runs(tandem, tmp_path):
    study = "scenario: free_toss\nseeds: 10\nvary:\n  release.y: {uniform: [-1.5, 1.5]}\n"
    study += "  release.pitch_deg: {uniform: [-40, 40]}\n"
    tables = []
    for traces in ("none", "all"):
        (tmp_path / "study.yaml").write_text(f"{study}traces: {traces}")
        tandem("study", tmp_path / "study.yaml", "--out", tmp_path / traces, "--workers=1")
        with (tmp_path / traces / "results.csv").open(encoding="utf-8-sig") as file:
            tables.append([row | {"command": ""} for row in csv.DictReader(file)])
    assert tables[0] == tables[1]
    assert len({row["trace_sha256"] for row in tables[0]}) == 10
    assert len({row["success"] for row in tables[0]}) == 2
