"""Processes, carried out by people and a robot with an arm."""

import numpy as np
import pytest
from web_client import Client, until

from tandem_evaluation.recording import Recording
from tandem_evaluation.records import ArmEvent, ProcessEvent, TreeNode

# The first worker waits in the robot's lane for the screwdriver, and has nothing else to do.
DELIVERY = (
    "unpredictability=0",
    "people.worker_2=null",
    "people.worker_1.pose={x: 7.4, y: 7}",
    "agents.worker_2=null",
    "process=null",
    "process.tasks={bring: {load: driver, grip: middle, needed_by: stow, who: [robot]},"
    " stow: {load: driver, place: north_shelf, who: [worker_1]}}",
    "duration=70",
)


def table(run, kind):
    with Recording(run.out / "run.h5") as recording:
        return recording.table(kind)


@pytest.fixture(scope="module")
def deliveries(tandem):
    return [tandem.run("wing", *DELIVERY) for _ in range(2)]


def test_the_robot_hands_the_tool_over_and_keeps_its_distance(deliveries):
    result = deliveries[0].result
    assert result["success"], result["reason"]
    metrics = result["metrics"]
    assert (metrics["handovers"], metrics["collisions"], metrics["separation_violation_s"]) == (
        1,
        0,
        0,
    )
    assert metrics["handover_max_s"] <= 10
    assert metrics["robot_slowed_s"] > 0
    assert metrics["min_separation_m"] < 0.2 < 0.59 < metrics["min_separation_moving_m"]


def test_a_run_with_a_team_repeats(deliveries):
    first, second = deliveries
    assert first.result["trace_sha256"] == second.result["trace_sha256"]
    assert table(first, ProcessEvent) == table(second, ProcessEvent)


def test_what_the_robot_feels_repeats_too(deliveries):
    """A contact or an effort that comes a tick late seldom shows in the poses."""
    with (
        Recording(deliveries[0].out / "run.h5") as first,
        Recording(deliveries[1].out / "run.h5") as second,
    ):
        assert np.array_equal(*(np.concatenate(list(it.contacts())) for it in (first, second)))
        joints = ([block for _, block in it.joint_states("arm")] for it in (first, second))
        assert np.array_equal(*map(np.concatenate, joints))


@pytest.mark.long
def test_a_robot_that_does_not_sense_people_violates_their_distance(tandem):
    result = tandem.run("wing", *DELIVERY, "robot.senses_people=false", "duration=30").result
    assert result["metrics"]["separation_violation_s"] > 0
    assert "separation_violation_s <= 0 does not hold" in result["reason"]


@pytest.mark.long
def test_a_poor_grip_slips_and_the_worker_takes_the_tool_at_the_table(tandem):
    run = tandem.run("wing", *DELIVERY, "process.tasks.bring.grip=nose")
    assert [it.reason[:27] for it in table(run, ArmEvent) if it.reason] == [
        "driver slips in the gripper"
    ]
    metrics = run.result["metrics"]
    assert (metrics["process_tasks_done"], metrics["handovers"]) == (2, 1)
    assert metrics["distance_m"] < 2


@pytest.mark.long
def test_the_team_finds_a_moved_shelf_and_a_moved_table_with_its_late_tool(tandem):
    run = tandem.start_run(
        "wing", *DELIVERY, "web.port=0", "world.objects.driver.arrives=6", "duration=90"
    )
    client = Client.of(run)
    for name, x, y in (("table", 11.55, 7.2), ("north_shelf", 4.5, 8.7)):
        position = f"<> ros:x {x} ; ros:y {y} ; ros:z 0 ."
        until(lambda: client("PUT", f"/world/objects/{name}/pose/position", position).status == 204)  # noqa: B023
    assert run.result["success"], run.result["reason"]
    assert next(it.time for it in table(run, ProcessEvent) if it.status == "begun") > 6
    with Recording(run.out / "run.h5") as recording:
        last = recording.state_at(recording.sim_seconds)
    x, y, z = last.poses[0, last.names.index("driver"), :3]
    assert (abs(x - 4.5) < 0.6, abs(y - 8.7) < 0.2, z > 0.95) == (True, True, True)


@pytest.mark.long
def test_two_people_share_the_kitting_by_who_is_free_and_nearest(tandem):
    run = tandem.run("kitting")
    assert run.result["success"], run.result["reason"]
    assert run.result["metrics"]["kits_packed"] == 2
    doers = {it.task: it.actor for it in table(run, ProcessEvent) if it.status == "done"}
    assert (doers["pump_1"], doers["pump_2"]) == ("picker", "packer")


@pytest.mark.long
def test_a_team_whose_tree_is_revised_in_the_middle_of_its_tasks_finishes_them(tandem):
    run = tandem.start_run("kitting", "web.port=0")
    web = Client.of(run)
    until(lambda: web.column("SELECT ?v { [] td:holds ?v }"))
    patient = """<urn:tandem:trees#isWorkLeft> a bt:Condition ; rdfs:label "Revised" ; bt:query [
      bt:sparql 'ASK { [] a td:Task ; td:status ?it FILTER (?it NOT IN ("done", "failed")) }' ] ."""
    assert web("POST", "/ajan/behaviours", patient).status == 204
    assert run.result["success"], run.result["reason"]
    assert {it.tree for it in table(run, TreeNode) if it.label == "Revised"} == {"Work, version 2"}
