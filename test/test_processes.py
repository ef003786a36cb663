"""One process per node, and nodes from outside."""

import json
import os
import sys
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
sys.path.insert(0, str(PROGRAMS))
import live_checks  # noqa: E402


@pytest.mark.parametrize(
    "scenario",
    [
        pytest.param(it, marks=[] if it == "apartment" else pytest.mark.long)
        for it in live_checks.SYSTEMS
    ],
)
def test_a_scenario_runs_as_processes(tandem, scenario):
    flags = ["--processes", "--wait-for", "observer"]
    run = tandem.start_run(
        scenario, f"duration={live_checks.SYSTEMS[scenario].duration}", flags=flags
    )
    live_checks.check_running_system(scenario, run.domain)
    assert run.status == 1, run.stderr
    live_checks.check_finished_run(scenario, run.out)


def test_without_the_recorder_the_simulator_ends_the_run(tandem):
    flags = ["--processes", "--without", "recorder", "--without", "robot/guard"]
    run = tandem.run(PROGRAMS / "empty_room.yaml", "duration=0.5", flags=flags)
    assert run.status == 0
    assert [path.name for path in run.out.iterdir()] == ["scenario.yaml"]


def test_an_outside_node_drives_the_robot_tick_by_tick(tandem):
    flags = ["--without", "guard", "--wait-for", "driver"]
    run = tandem.start_run(PROGRAMS / "empty_room.yaml", "duration=3", flags=flags)
    variables = {**os.environ, "ROS_DOMAIN_ID": str(run.domain)}
    driver = tandem("exec", "python", PROGRAMS / "driver.py", env=variables)
    assert json.loads(driver.stdout) == list(range(51)), driver.stderr
    # 0.3 m/s for a second, and for the half second after which the base stops by itself.
    assert run.result["metrics"]["distance_m"] == pytest.approx(0.45, abs=0.05)
    assert run.result["sim_seconds"] == 3
