"""Studies of real runs: the same rows wherever they are made, and whatever happens meanwhile."""

import csv
import json
import shlex
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

PROGRAMS = Path(__file__).parent / "programs"
LAUNCHER = PROGRAMS.parents[1] / "tandem"
STUDY = """
scenario: cell.yaml
seeds: 30
vary:
  world.objects.table.model: [table, own_table.yaml]
  box.x: {uniform: [-0.1, 0.1]}
"""


def rows_of(out, but=("command",)):
    with (out / "results.csv").open() as file:
        return [{k: v for k, v in row.items() if k not in but} for row in csv.DictReader(file)]


def repeated(tandem, row):
    return json.loads(tandem(*shlex.split(row["command"])[1:], "--json").stdout)


def journal_of(out):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{out}/journal.sqlite?mode=ro", uri=True)) as base,
    ):
        return dict(base.execute("SELECT run, json FROM runs"))
    return {}


def wait_for_runs(command, out, count):
    while len(journal_of(out)) < count:
        assert command.process.poll() is None, command.stderr
        time.sleep(0.05)


def as_root(*command):
    """In namespaces of its own, or the test is skipped."""
    prefix = ["unshare", "--net", "--mount", "--map-root-user"]
    probe = "ip link add hub type bridge && ip link add one type veth peer name two"
    probe += " && mount -t tmpfs none /mnt"
    if subprocess.run([*prefix, "sh", "-c", probe], capture_output=True).returncode:
        pytest.skip("this needs the ip command, and the right to make namespaces")
    return subprocess.run([*prefix, *command], capture_output=True, text=True, timeout=300)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    shutil.copy(PROGRAMS / "falling_things.yaml", folder / "cell.yaml")
    (folder / "own_table.yaml").write_text("shapes: [{size: [1, 1, 0.5], pose: {z: 0.25}}]")
    (folder / "study.yaml").write_text(STUDY)
    return folder / "study.yaml"


@pytest.fixture(scope="module")
def reference(tandem, study):
    out = study.parent / "one"
    command = tandem("study", study, "--out", out, "--workers", 1, "--json")
    assert (command.status, json.loads(command.stdout)["goal_met"]) == (0, 60), command.stderr
    return out


def test_a_row_made_in_a_reused_world_is_repeated_by_its_command(tandem, reference):
    rows = rows_of(reference, but=())
    assert len({row["trace_sha256"] for row in rows}) >= 30
    assert repeated(tandem, rows[-1])["trace_sha256"] == rows[-1]["trace_sha256"]


def test_kills_lose_nothing_and_change_nothing(tandem, study, reference, tmp_path):
    arguments = "study", study, "--out", tmp_path, "--workers", 2
    first = tandem.start(*arguments)
    wait_for_runs(first, tmp_path, 2)
    family = psutil.Process(first.process.pid).children(recursive=True)
    sockets = [it for each in family for it in each.net_connections() if it.status == "LISTEN"]
    assert {it.laddr.ip for it in sockets} == {"127.0.0.1"}
    hosts = [it for it in family if "tandem_studies.running.host" in it.cmdline()]
    hosts[0].parent().kill()
    hosts[-1].kill()
    wait_for_runs(first, tmp_path, 20)
    family = psutil.Process(first.process.pid).children(recursive=True)
    first.process.send_signal(signal.SIGKILL)
    assert first.status == -signal.SIGKILL
    alive = psutil.wait_procs(family, timeout=10)[1]
    assert [it for it in alive if it.status() != psutil.STATUS_ZOMBIE] == []
    kept = journal_of(tmp_path)
    second = tandem(*arguments)
    assert second.status == 0, second.stderr
    assert rows_of(tmp_path) == rows_of(reference)
    times = json.loads(tandem("results", tmp_path, "--columns=wall_seconds", "--json").stdout)
    assert all(times[run]["wall_seconds"] == json.loads(row)[1][5] for run, row in kept.items())


@pytest.mark.long
def test_far_workers_need_no_shared_disk(study, reference):
    out = study.parent / "far"
    done = as_root(PROGRAMS / "far_workers.sh", LAUNCHER, study, out, study.parent)
    assert done.returncode == 0, done.stderr
    assert rows_of(out) == rows_of(reference)


@pytest.mark.long
def test_a_full_disk_stops_the_study_and_the_same_command_goes_on(study, reference, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    script = """ip link set lo up; mount -t tmpfs -o size=48k none "$2"
        for size in 100k 10m; do
            "$0" study "$1" --out "$2/out"; echo "status $?"; mount -o remount,size=$size "$2"
        done
        "$0" study "$1" --out "$2/out"; echo "status $?"; cp -r "$2/out" "$2/.." """
    done = as_root("bash", "-c", script, LAUNCHER, study, disk)
    statuses = [line for line in done.stdout.splitlines() if line.startswith("status")]
    assert statuses == ["status 3", "status 3", "status 0"], done.stderr
    assert done.stderr.count("the same command goes on from there") == 2
    assert "60 runs are done already" in done.stderr
    assert "Traceback" not in done.stderr
    assert rows_of(tmp_path / "out") == rows_of(reference)


@pytest.mark.long
def test_runs_with_ros_end_early_keep_traces_and_repeat(tandem, tmp_path):
    box = "{mass: 9, pose: {x: 27, y: 12, z: 14}, shapes: [{size: [0.2, 0.2, 0.2]}]}"
    (tmp_path / "study.yaml").write_text(f"""
        scenario: {LAUNCHER.parent}/docs/examples/parked_robot.yaml
        set: {{duration: 3, physics.step: 0.01, start.y: 12.2, world.objects.box: {box}}}
        vary: {{start.x: [27, 24], world.objects.box.pose.y: [20, 12.05, 11.9]}}
        stop_when: [collisions > 0]
        traces: all
    """)
    out = tmp_path / "out"
    assert tandem("study", tmp_path / "study.yaml", "--out", out, "--workers", 1).status in (0, 1)
    rows = rows_of(out, but=())
    assert [row["status"] for row in rows] == ["refused"] * 3 + ["ran"] * 3
    assert "walker overlaps robot" in rows[0]["reason"]
    assert [float(row["sim_seconds"]) < 3 for row in rows[3:]] == [False, True, True]
    assert rows[-1]["reason"].startswith("ended early on the condition collisions > 0")
    kept = json.loads((out / "runs/5/result.json").read_text())
    assert repeated(tandem, rows[-1])["trace_sha256"] == rows[-1]["trace_sha256"]
    assert kept["trace_sha256"] == rows[-1]["trace_sha256"]
    listed = tandem("results", out, "--where=collisions > 0", "--sort=-run", "--columns=run")
    assert listed.stdout.split() == ["run", "5", "4"]
