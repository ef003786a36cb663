"""Each command that writes, on a small disk of its own that really fills up."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from rosbags.rosbag2 import Reader

from tandem_evaluation.api import open_run
from tandem_viewer.browser import find_browser

ROOT = Path(__file__).resolve().parents[1]
STORED = ROOT / "src" / "tandem_evaluation" / "test" / "data" / "version_1"
EMPTY_ROOM = ROOT / "test" / "programs" / "empty_room.yaml"
ENDLESS = ["free_toss", "--set=early_exits=null", "--set=duration=100000"]
NO_ROOM = "No space left on device"
OWN_MOUNTS = ["unshare", "--mount", "--map-root-user"]
long = pytest.mark.long


@pytest.fixture
def on_disk(tmp_path):
    """Runs tandem in a folder of this size, and leaves a copy of that as `tmp_path / "left"`."""
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run([*OWN_MOUNTS, "mount", "-t", "tmpfs", "none", disk]).returncode:
        pytest.skip("this needs the right to mount a tmpfs in a namespace")

    def run(size, *arguments, first="true"):
        command = shlex.join(map(str, [ROOT / "tandem", *arguments]))
        script = f"""mount -t tmpfs -o size={size} none disk && cd disk && {{ {first}; }} 2>&-
            {command}; status=$?; cp -r . ../left; exit $status"""
        done = subprocess.run(
            [*OWN_MOUNTS, "sh", "-c", script],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert "Traceback" not in done.stderr and "HDF5" not in done.stderr, done.stderr
        return done

    return run


def left_in(tmp_path):
    return sorted(str(it.relative_to(tmp_path / "left")) for it in (tmp_path / "left").rglob("*"))


@pytest.mark.parametrize(
    "arguments",
    [
        ENDLESS,
        pytest.param([EMPTY_ROOM], marks=long),
        pytest.param(["floorplan", "--processes"], marks=long),
        pytest.param([EMPTY_ROOM, "--view", "--speed=max"], marks=long),
    ],
)
def test_a_run_keeps_its_recording_and_gets_a_report(on_disk, tmp_path, arguments):
    done = on_disk("400k", "run", *arguments, "--out=run")
    assert done.returncode == 3, done.stderr
    assert f"run.h5 cannot be written: {NO_ROOM}" in done.stderr.splitlines()[-1]
    run = open_run(tmp_path / "left" / "run")
    assert run.sim_seconds > 0 and NO_ROOM in run.reason
    assert "run/report.html" in left_in(tmp_path)
    assert not [name for name in left_in(tmp_path) if "/." in name]


@long
def test_a_limit_on_the_size_of_files_is_a_full_disk_too(tmp_path):
    command = ["prlimit", "--fsize=300000", ROOT / "tandem", "run", *ENDLESS, "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert (done.returncode, "File too large" in done.stderr) == (3, True), done.stderr
    assert open_run(tmp_path).sim_seconds > 0


@long
def test_a_live_bag_ends_whole_before_the_disk_is_full(on_disk, tmp_path):
    done = on_disk("8800k", "run", EMPTY_ROOM, "--bag", "--out=run")
    assert (done.returncode, "MiB are left" in done.stderr) == (3, True), done.stderr
    with Reader(tmp_path / "left" / "run" / "bag") as bag:
        assert bag.end_time / 1e9 == pytest.approx(
            open_run(tmp_path / "left/run").sim_seconds, abs=0.05
        )


@long
def test_a_report_that_finds_no_room_is_made_later(on_disk, tandem, tmp_path):
    copy = f"mkdir run; cp {STORED}/run.h5 {STORED}/scenario.yaml run; cat /dev/zero > filler"
    done = on_disk("200k", "score", "run", first=copy)
    assert (done.returncode, f"result.json cannot be written: {NO_ROOM}" in done.stderr) == (
        3,
        True,
    )
    again = tandem("score", tmp_path / "left" / "run", "--json")
    stored = json.loads((STORED / "result.json").read_text())
    assert json.loads(again.stdout)["trace_sha256"] == stored["trace_sha256"]


@pytest.mark.parametrize(
    ("free", "arguments"),
    [
        ("4k", ["export", STORED, "bag"]),
        pytest.param("0", ["run", "free_toss", "--out=run"], marks=long),
        pytest.param("32k", ["run", "free_toss", "--out=run"], marks=long),
        pytest.param("32k", ["run", EMPTY_ROOM, "--processes", "--out=run"], marks=long),
        pytest.param("0", ["new", "cell"], marks=long),
        pytest.param(
            "0", ["replay", STORED, "--export=a.gif", "--rate=3", "--width=160"], marks=long
        ),
    ],
)
def test_what_cannot_be_written_leaves_no_part_behind(on_disk, tmp_path, free, arguments):
    if arguments[0] == "replay" and not find_browser():
        pytest.skip("this needs Chromium")
    done = on_disk("200k", *arguments, first=f"cat /dev/zero > filler; truncate -s -{free} filler")
    assert done.returncode in (2, 3), done.stderr
    assert NO_ROOM in done.stderr.splitlines()[-1]
    assert left_in(tmp_path) == ["filler"]


@long
def test_a_fit_is_refused_before_it_begins_and_a_state_leaves_no_part(on_disk, tandem, tmp_path):
    toss = tandem.run("toss", "baseline=null").out
    drop = tandem.run(
        "free_toss",
        "world.objects.belt=null",
        "world.objects.carton.model=cube",
        "early_exits=null",
        "duration=1",
    ).out
    for arguments in (["identify", drop], ["save", toss]):
        done = on_disk("16k", *arguments, "--out=out")
        assert (done.returncode, NO_ROOM in done.stderr) == (2, True), done.stderr
        assert "fitting" not in done.stderr
        assert left_in(tmp_path) in ([], ["out"])
        shutil.rmtree(tmp_path / "left")


@long
@pytest.mark.parametrize(
    ("unbuffered", "named"), [("", "standard output"), ("1", "a file, or standard output,")]
)
def test_standard_output_on_a_full_disk_is_named(unbuffered, named):
    variables = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with Path("/dev/full").open("w") as full:
        command = [ROOT / "tandem", "check", "free_toss", "--json"]
        done = subprocess.run(
            command, env=variables, stdout=full, stderr=subprocess.PIPE, text=True, timeout=600
        )
    assert done.stderr == f"tandem: {named} cannot be written: {NO_ROOM}\n"
    assert done.returncode == 3
