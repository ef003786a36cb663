"""Diverging physics, a port in use and a folder that exists: a clear message, and nothing lost."""

import csv
import json
import socket
from pathlib import Path

import pytest

from tandem_core.errors import InputError
from tandem_evaluation.api import open_run

PROGRAMS = Path(__file__).parent / "programs"
ROD, EMPTY_ROOM = PROGRAMS / "spinning_rod.yaml", PROGRAMS / "empty_room.yaml"
STORED = PROGRAMS.parents[1] / "src" / "tandem_evaluation" / "test" / "data" / "version_1"
FAST = "world.objects.rod.velocity={about_x: 100, about_y: 100, about_z: 100}"
# From 3 m to beyond what DART's collision checker takes, within one tick.
ABORTS = [FAST, "world.objects.rod.center_of_mass=[0, 0, 0.4]", "physics={step: 0.01, tick: 0.04}"]
ON_MUJOCO = [FAST, "world.objects.rod.center_of_mass=[0, 0, 400]", "physics.engine=mujoco"]
WITH_NODES = "web.port=0", "tracker={cameras: [[3, 3, 3]]}"


def long(*values):
    return pytest.param(*values, marks=pytest.mark.long)


@pytest.mark.parametrize(
    ("overrides", "flags"),
    [
        (ABORTS, []),
        long([], []),
        long(ON_MUJOCO, []),
        long([*ABORTS, *WITH_NODES], ["--bag"]),
        long([*ON_MUJOCO, *WITH_NODES], []),
        long([], ["--processes"]),
        long(ABORTS, ["--processes"]),
        long(ABORTS, ["--view", "--speed=max"]),
    ],
)
def test_diverging_physics_ends_the_run_with_all_its_sound_ticks(tandem, overrides, flags):
    run = tandem.start_run(ROD, *overrides, flags=flags)
    assert run.status == 3, run.stderr
    assert run.stderr.count("physics diverged") == 1
    assert "lower physics.step" in run.stderr and "Traceback" not in run.stderr
    kept = open_run(run.out)
    assert not kept.success and "physics diverged" in kept.reason
    assert 0 < kept.sim_seconds < 1
    assert abs(kept.poses("rod")).max() < 1e5
    assert "physics diverged" in (run.out / "report.html").read_text().lower()
    assert (run.out / "bag" / "metadata.yaml").exists() == ("--bag" in flags)


@pytest.mark.long
@pytest.mark.parametrize("changes", [[], ON_MUJOCO, ABORTS], ids=["gazebo", "mujoco", "abort"])
def test_a_study_names_divergence_in_the_row_and_goes_on(tandem, tmp_path, changes):
    kept = ["duration=1", *(it for it in changes if it != FAST)]
    fixed = "".join(f"\n  {it.replace('=', ': ', 1)}" for it in kept)
    rates = "[{about_x: 0, about_y: 0, about_z: 0}, {about_x: 100, about_y: 100, about_z: 100}]"
    (tmp_path / "study.yaml").write_text(
        f"scenario: {ROD}\nseeds: 1\ntraces: failed\nset:{fixed}\n"
        f"vary:\n  world.objects.rod.velocity: {rates}\n"
    )
    command = tandem("study", tmp_path / "study.yaml", "--out", tmp_path / "out", "--workers=1")
    assert command.status == 1, command.stderr
    calm, wild = csv.DictReader((tmp_path / "out" / "results.csv").read_text().splitlines())
    assert (calm["status"], wild["status"]) == ("ran", "crashed")
    assert "physics diverged" in wild["reason"]
    if changes is not ABORTS:
        assert "physics diverged" in open_run(tmp_path / "out" / "runs" / "1").reason


@pytest.mark.parametrize(
    ("scenario", "setting", "flags"),
    [
        (EMPTY_ROOM, "web.port={}", []),
        long(PROGRAMS / "small_cell.yaml", "web.port={}", []),
        long(PROGRAMS / "small_cell.yaml", "web.port={}", ["--processes", "--bag"]),
        long(EMPTY_ROOM, "web.port={}", ["--view"]),
        long("toss", "arm_controller={{link: click, address: 'tcp://127.0.0.1:{}'}}", []),
    ],
)
def test_a_port_in_use_is_named_and_the_folder_stays_free(
    tandem, tmp_path, scenario, setting, flags
):
    (tmp_path / "notes.txt").write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        flags = [*flags, f"--set={setting.format(port)}", "--set=baseline=null"]
        run = tandem("run", scenario, "--out", tmp_path, *flags)
    assert run.status == 2, run.stderr
    (complaint,) = (line for line in run.stderr.splitlines() if "already in use" in line)
    assert str(port) in complaint
    assert "the clock is running" not in run.stderr and "Traceback" not in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("present", "arguments"),
    [
        ("journal.sqlite", ["run", "free_toss", "--out", "."]),
        long("run.h5", ["run", "free_toss", "--out", "."]),
        long("run.h5", ["run", "free_toss", "--out", ".", "--view"]),
        long("bag", ["run", "free_toss", "--out", ".", "--bag"]),
        long("report.html", ["study", "free_toss_landing", "--out", "."]),
        long("film.gif", ["replay", STORED, "--export", "film.gif"]),
        long("bag", ["export", STORED, "bag"]),
        long("flow.json", ["learn", STORED, "--out", "flow.json"]),
    ],
)
def test_what_exists_is_named_and_left_as_it_is(tandem, tmp_path, present, arguments):
    (tmp_path / present).write_text("mine")
    command = tandem(*arguments, cwd=tmp_path)
    assert command.status == 2, command.stderr
    assert present in command.stderr and "Traceback" not in command.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {present: "mine"}


@pytest.mark.long
def test_a_killed_run_is_read_afterwards_but_not_while_it_runs(tandem):
    run = tandem.start_run(EMPTY_ROOM)
    run.wait_for("the clock is running")
    for command in (["score"], ["replay"], ["export", run.out / "bag"]):
        early = tandem(command[0], run.out, *command[1:])
        assert (early.status, "is still being recorded" in early.stderr) == (2, True)
    with pytest.raises(InputError, match="is still being recorded"):
        open_run(run.out)
    run.process.kill()
    assert run.status == -9
    scored = tandem("score", run.out, "--json")
    assert scored.status == 1, scored.stderr
    assert json.loads(scored.stdout)["details"]["ended_by"] == "interruption"
    assert (run.out / "report.html").exists() and not list(run.out.glob(".run.h5*"))
