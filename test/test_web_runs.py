"""Whole runs that are commanded over the web."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from small_cell import CELL, NAVIGATE, PART, SHELF, goal
from web_client import ROS, TD, Client, until

from tandem_evaluation.recording import Recording


def test_a_run_with_outside_writes_repeats_from_its_folder(tandem):
    first = tandem.start_run(CELL, "web.port=0", "people.walker={pose: {x: 3}, tasks: []}")
    web = Client.of(first)
    sent = web.create(NAVIGATE, goal(1.5, -1))
    web("PUT", SHELF, "<> ros:x 1 ; ros:y 1 ; ros:z 0 .")
    web.create("/world/objects/", PART, Slug="lid")
    web("POST", "/api/people/walker/tasks", '[{"do": "walk_to", "at": [3, 1]}]', "application/json")
    assert web.sparql(update="DELETE WHERE { ?s a td:Wall }").status == 409
    assert until(lambda: web.value(sent, TD.hasEnded))
    first.process.terminate()
    first.process.wait()
    seconds = first.result["sim_seconds"]
    again = tandem.start_run(first.out, f"duration={seconds}")
    assert "replays" in Client.of(again)("DELETE", "/world/objects/shelf/").error
    assert again.result["trace_sha256"] == first.result["trace_sha256"]
    with Recording(again.out / "run.h5") as recording:
        assert "lid" in recording.state_at(seconds).names


def test_a_wider_address_needs_a_token_which_then_guards_every_route(tandem, tmp_path):
    (scenario := tmp_path / "empty.yaml").write_text("{duration: 600000, web: {port: 0}}")
    refused = tandem.start_run(scenario, "web.host=lab.example")
    assert (refused.status, "TANDEM_TOKEN" in refused.stderr) == (2, True)
    token = "a-secret-of-enough-length"
    command = tandem.start_run(scenario, env=os.environ | {"TANDEM_TOKEN": token})
    web = Client.of(command)
    assert [
        web("GET", path, Authorization="Bearer wrong").status for path in ("/", "/api/people")
    ] == [401, 401]
    assert (
        web("POST", f"/reports/?access_token={token}", "", Authorization=f"Bearer {token}").status
        == 201
    )
    command.process.terminate()
    command.process.wait()
    assert token not in (command.out / "inputs" / "outside.jsonl").read_text()


@pytest.mark.long
def test_the_manuals_script_sends_the_apartments_robot_to_the_kitchen(tandem):
    command = tandem.start_run(
        "apartment", "web.port=0", "robots.robot.search=null", "people.resident.present=false"
    )
    web, script = Client.of(command), Path(__file__).parents[1] / "docs/examples/send_to_room.py"
    done = subprocess.run(
        [sys.executable, script, web.address], capture_output=True, text=True, timeout=600
    )
    assert (done.returncode, done.stdout.split()[-1:]) == (0, ["succeeded"]), done.stderr
    x, y = (web.value("/world/robots/robot/pose/position", axis) for axis in (ROS.x, ROS.y))
    assert 0 < x < 3.4 and 3.9 < y < 6.8
    command.process.terminate()


def test_an_arm_takes_goals_and_views_hold_what_camera_and_tracker_see(tandem):
    settings = [
        "web.port=0",
        "arms.arm.targets=0",
        "robots.robot={model: care_robot, pose: {x: 6}}",
        "people.visitor={pose: {x: 8.5, yaw_deg: 180}, tasks: [{do: idle, seconds: 200}]}",
        "world.objects.hidden={mass: 1, pose: {x: 40, z: 0.5}, shapes: [{size: [1, 1, 1]}]}",
    ]
    command = tandem.start_run("reach", *settings)
    web = Client.of(command)
    closing = "<> ros:command [ ros:position 0.01 ] ."
    sent = web.create("/world/arms/arm/actions/gripper_cmd/", closing)
    assert until(lambda: web.value(sent, TD.status) == "succeeded")
    finger = "/world/arms/arm/joints/panda_finger_joint1"
    assert web.value(finger, ROS.position) == pytest.approx(0.01, abs=0.006)
    sighting = "/views/robot/people/sighting-1/pose/position"
    assert until(lambda: web("GET", sighting).status == 200)
    assert web.value(sighting, ROS.x) == pytest.approx(8.5, abs=0.3)
    seen = web.column("SELECT ?v { ?it a td:Object ; rdfs:label ?v }", "/views/arm/sparql")
    assert "ball_1" in seen and "hidden" not in seen and "post" not in seen
    command.process.terminate()
