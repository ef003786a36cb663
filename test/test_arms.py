"""Arms through the command line and over ROS."""

import json
import os
import signal
from pathlib import Path

import h5py
import pytest
from sample_arms import ODD_ARM

from tandem_evaluation.recording import Recording
from tandem_evaluation.records import ArmEvent

PROGRAMS = Path(__file__).parent / "programs"
PICK_AND_PLACE = (
    "arms.arm.tasks=[{do: pick, target: block}, {do: place, target: tray, pose: {z: 0.02}}]"
)


def states(run, arm):
    with Recording(run.out / "run.h5") as recording:
        return [event.state for event in recording.table(ArmEvent) if event.arm == arm]


@pytest.mark.long
def test_the_line_is_worked_without_collision_and_collides_without_avoidance(tandem):
    careless = tandem.start_run("assembly_line", "avoidance=false", "duration=25", seed=11)
    run = tandem.run("assembly_line", seed=11)
    metrics = run.result["metrics"]
    assert run.status == 0, run.result["reason"]
    assert (metrics["tasks_done"], metrics["tasks_total"], metrics["collisions"]) == (22, 22, 0)
    assert 0 < metrics["tracking_error_max_m"] < 0.005
    assert 0 < metrics["grip_distance_error_max_m"] < 0.002
    assert 15 < metrics["cycle_time_s"] < 40
    # Holding the UR10's outstretched arm takes over 100 N m.
    assert 100 < metrics["peak_torque_sealer_shoulder_lift_joint_nm"] < 330
    assert metrics["torque_limit_sealer_shoulder_lift_joint_nm"] == 330
    assert "yielding" in states(run, "inspector")
    assert "car_2/rail_seat" in (run.out / "report.html").read_text()
    assert careless.result["metrics"]["collisions"] > 0
    assert "touches transfer" in (careless.out / "report.html").read_text()


@pytest.mark.long
def test_an_arm_gives_way_to_a_worker_and_does_nothing_when_blind(tandem):
    blind = tandem.start_run("assembly_line", "tracker.range=0.1", "duration=8")
    run = tandem.run("assembly_line", "worker.present=true", "worker.after=1", "duration=12")
    assert run.result["metrics"]["collisions"] == 0
    assert "yielding" in states(run, "sealer")
    assert blind.result["metrics"]["tasks_done"] == 0
    assert set(states(blind, "sealer")) == {"started", "waiting"}


@pytest.mark.parametrize(("control", "controller"), [("velocity", "qp"), ("torque", "planner")])
def test_targets_are_reached_in_each_kind_of_control(tandem, control, controller):
    run = tandem.run("reach", f"arm.control={control}", f"arm.controller={controller}", "targets=4")
    metrics = run.result["metrics"]
    assert (metrics["targets_reached"], metrics["targets_total"], metrics["collisions"]) == (
        4,
        4,
        0,
    )


def test_a_users_arm_reaches_its_targets_and_its_run_repeats(tandem, tmp_path):
    (tmp_path / "my arm.urdf").write_text(ODD_ARM)
    settings = (f"arm.urdf={tmp_path}/my arm.urdf", "targets=4")
    other = tandem.start_run("reach", *settings, seed=2)
    run = tandem.run("reach", *settings, seed=1)
    assert run.status == 0 and run.result["metrics"]["targets_reached"] == 4
    assert other.result["trace_sha256"] != run.result["trace_sha256"]
    (tmp_path / "my arm.urdf").unlink()
    assert tandem.run(run.out).result["trace_sha256"] == run.result["trace_sha256"]


def test_a_task_is_judged_by_the_truth_and_not_by_what_the_arm_believes(tandem):
    task = "arms.arm.tasks=[{do: reach, target: block, pose: {z: 0.3, roll_deg: 180}}]"
    run = tandem.run(
        PROGRAMS / "pick_and_place.yaml", task, "tracker.noise=0.03", "tracker.rate=0.3"
    )
    assert states(run, "arm")[-1] == "done"
    assert run.status == 1 and "mm off" in run.result["reason"]


def test_a_grip_holds_by_friction_so_a_weak_one_fails(tandem):
    weak = tandem.start_run(
        PROGRAMS / "pick_and_place.yaml", PICK_AND_PLACE, "arms.arm.gripper.effort=1"
    )
    run = tandem.run(PROGRAMS / "pick_and_place.yaml", PICK_AND_PLACE)
    assert run.status == 0 and run.result["metrics"]["tasks_done"] == 2
    assert weak.result["metrics"]["tasks_done"] == 0


@pytest.fixture(scope="module")
def served(tandem):
    """What an outside client got from each action, and the run."""
    run = tandem.start_run(PROGRAMS / "pick_and_place.yaml", flags=["--wait-for", "client"])
    variables = {**os.environ, "ROS_DOMAIN_ID": str(run.domain)}
    client = tandem("exec", "python", PROGRAMS / "arm_client.py", env=variables)
    run.process.send_signal(signal.SIGINT)
    assert client.status == 0, client.stderr
    return json.loads(client.stdout), run


def test_follow_joint_trajectory(served):
    outcomes, _ = served
    assert outcomes["trajectory"]["status"] == "succeeded"
    assert outcomes["trajectory"]["joint_1"] == pytest.approx(0.6, abs=0.005)
    codes = {"too_fast": -4, "beyond_limit": -1, "unknown_joint": -2}
    assert {key: outcomes[key]["error_code"] for key in codes} == codes
    assert {outcomes[key]["status"] for key in codes} == {"aborted"}
    assert outcomes["cancelled_trajectory"]["status"] == "canceled"


def test_gripper_cmd(served):
    closed, squeezed = served[0]["close"], served[0]["squeeze"]
    assert closed["reached_goal"] and closed["position"] == pytest.approx(0.01, abs=0.001)
    assert squeezed["stalled"] and squeezed["position"] == pytest.approx(0.02, abs=0.001)
    assert abs(squeezed["effort"]) == pytest.approx(20, abs=0.5)


def test_reach_track_pick_and_place(served):
    outcomes, run = served
    assert [outcomes[key]["status"] for key in ("reach", "pick", "place")] == ["succeeded"] * 3
    assert "moving" in outcomes["reach"]["states"] and outcomes["reach"]["distance"] < 0.01
    reasons = {
        "too_far": "out of reach",
        "not_finite": "must be finite",
        "unknown_object": "did you mean 'block'",
        "empty_handed": "holds nothing",
        "pre_empted": "another goal",
    }
    for key, reason in reasons.items():
        assert outcomes[key]["status"] == "aborted" and reason in outcomes[key]["reason"]
    assert outcomes["cancelled"]["status"] == "canceled"
    assert run.result["metrics"]["collisions"] == 0
    with Recording(run.out / "run.h5") as recording:
        last = recording.state_at(recording.sim_seconds)
    assert last.poses[0, last.names.index("block"), :3] == pytest.approx(
        [0.4, 0.35, 0.02], abs=0.005
    )
    with h5py.File(run.out / "run.h5") as file:
        assert file["arms/arm/joint_states"].shape[1] == 1 + 3 * len(file["arms/arm/joints"])


def test_motions_are_listed_best_first(tandem):
    command = tandem("motions", "reach", "--count", "3", "--rank", "effort", "--json")
    efforts = [motion["effort_share"] for motion in json.loads(command.stdout)["motions"]]
    assert command.status == 0 and len(efforts) == 3 and efforts == sorted(efforts)
    assert tandem("motions", "apartment").status == 2


def test_the_controller_is_measured_beside_pink_on_the_same_task(tandem):
    (score,) = json.loads(tandem("bench", "arm_control", "--seconds", "7", "--json").stdout)
    assert (score["name"], score["target"]) == ("arm_control", 2)
    assert score["ratio"] == pytest.approx(score["pink_tick_us"] / score["tandem_tick_us"])
    assert max(score["tandem_mean_error_m"], score["pink_mean_error_m"]) < 0.05
