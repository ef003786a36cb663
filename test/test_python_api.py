"""tandem_bringup.api, as docs/python.md describes it."""

import re
import runpy
from pathlib import Path

import pytest

from tandem_bringup.api import InputError, RunError, Session, open_run, run

PROGRAMS = Path(__file__).parent / "programs"


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    page = (PROGRAMS.parent.parent / "docs" / "python.md").read_text()
    (tmp_path / "example.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path("example.py")
    assert (names["stepped"].seed, names["stepped"].folder.name) == (3, "free_toss-3-2")
    assert names["session"].time == names["stepped"].sim_seconds


def test_a_robots_run_is_stepped_and_left_early(tmp_path):
    with Session(PROGRAMS / "empty_room.yaml", out=tmp_path) as session:
        times = [session.time]
        for seconds in (None, 0.1, 0.03):
            session.step(seconds)
            times.append(session.time)
        seen = session.poses["robot"]
    assert times == [0, 0.02, 0.12, 0.16]
    left = open_run(tmp_path)
    assert (left.success, left.details["ended_by"]) == (False, "interruption")
    assert left.poses("robot")[7] == pytest.approx(seen)


def test_a_dropped_box_falls_as_galileo_says(tmp_path):
    file = tmp_path / "drop.yaml"
    file.write_text("world: {objects: {box: {mass: 1, shapes: [{size: [0.1, 0.1, 0.1]}]}}}")
    changes = {"world.objects.box.pose": {"z": 10}, "world.objects.box.velocity": {"x": 1e-7}}
    with Session(file, changes, out=tmp_path / "run") as session:
        session.step(1)
        assert session.poses["box"][2] == pytest.approx(10 - 9.8 / 2, abs=0.05)


def test_bad_input_is_raised_with_its_place(tmp_path):
    file = tmp_path / "cell.yaml"
    file.write_text("seed: 1\nduration: soon\n")
    with pytest.raises(InputError, match="duration") as raised:
        run(file, out=tmp_path / "run")
    assert (Path(raised.value.file).name, raised.value.line) == ("cell.yaml", 2)
    assert not (tmp_path / "run").exists()


def test_a_run_that_dies_is_an_error_and_no_hang(tmp_path):
    with Session("free_toss", out=tmp_path) as session:
        session._process.kill()
        with pytest.raises(RunError, match="ended with status -9"):
            session.step()
