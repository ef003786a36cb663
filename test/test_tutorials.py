"""The tutorials' own commands and files, taken from the pages and run in a new folder."""

import csv
import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from tandem_evaluation.api import open_run

CHECKOUT = Path(__file__).resolve().parent.parent
DOCS = CHECKOUT / "docs"


class Reader:
    """Somebody who follows a page. A YAML block goes into the file named last before it."""

    def __init__(self, page, folder):
        self.folder = shutil.copytree(DOCS / "examples" / "own", folder / "my work")
        text = (DOCS / page).read_text()
        self.scripts = re.findall(r"```sh\n(.*?)```", text, re.S)
        self.written = []
        for block in re.finditer(r"```yaml\n(.*?)```", text, re.S):
            name = re.findall(r"Write `(\w+\.yaml)`", text[: block.start()])[-1]
            (self.folder / name).write_text(block[1])
            self.written.append(name)

    def type(self, script):
        variables = {**os.environ, "PATH": f"{CHECKOUT}:{os.environ['PATH']}"}
        log = self.folder / "log"
        with log.open("w") as output:
            shell = subprocess.Popen(
                ["bash", "-ec", script],
                cwd=self.folder,
                env=variables,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            assert shell.wait(900) == 0, log.read_text()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
        return log.read_text()


@pytest.fixture(scope="module")
def planner(tmp_path_factory):
    reader = Reader("tutorial.md", tmp_path_factory.mktemp("tutorial"))
    reader.type(reader.scripts[0])
    return reader


def test_a_new_scenario_runs_as_it_is(planner):
    run = open_run(planner.folder / "first")
    assert (run.scenario.name, run.success, run.metrics["actions_done"]) == ("cell", True, 2)


def test_the_whole_tutorial_takes_under_60_lines_of_yaml(planner):
    files = ["cell.yaml", *planner.written]
    assert len(files) == 3
    assert sum(len((planner.folder / name).read_text().splitlines()) for name in files) < 60


def test_the_users_robot_works_in_the_users_cad_room(planner):
    planner.type(planner.scripts[1])
    run = open_run(planner.folder / "second")
    assert run.scenario.robots["robot"].urdf.name.endswith("rover.urdf")
    assert np.linalg.norm(run.poses("robot")[-1, :3] - (4.5, 1.5, 0)) < 0.2
    assert run.metrics["collisions"] == 0


@pytest.mark.long
def test_and_on_the_users_map(planner):
    planner.type("tandem run my_cell.yaml --set world.cad=null --set world.map=hall.yaml --out map")
    assert open_run(planner.folder / "map").metrics["goals_reached"] == 1


def test_the_nearer_shelf_is_faster_on_every_seed(planner):
    planner.type(planner.scripts[2])
    with (planner.folder / "compared" / "results.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    times = {(it["world.objects.rack.pose.x"], it["seed"]): float(it["work_time_s"]) for it in rows}
    assert len(times) == 6
    assert all(times["4.3", seed] < times["1.5", seed] for seed in "012")


@pytest.fixture(scope="module")
def engineer(tmp_path_factory):
    return Reader("own_node.md", tmp_path_factory.mktemp("own_node"))


def check_tour(run):
    assert (run.metrics["goals_reached"], run.metrics["person_contacts"]) == (2, 0)
    assert run.metrics["closest_approach_m"] < 1.5


@pytest.mark.long
def test_the_users_node_drives_in_real_time(engineer):
    engineer.type(engineer.scripts[0])
    check_tour(open_run(engineer.folder / "live"))


def test_the_users_node_joins_lockstep(engineer):
    assert "robot/my_navigator has joined the run" in engineer.type(engineer.scripts[1])
    check_tour(open_run(engineer.folder / "stepped"))


@pytest.mark.long
def test_a_run_with_the_users_node_repeats(engineer):
    for name in ("once", "again"):
        engineer.type(engineer.scripts[1].replace("stepped", name))
    once, again = (open_run(engineer.folder / name) for name in ("once", "again"))
    assert once.trace_sha256 == again.trace_sha256
