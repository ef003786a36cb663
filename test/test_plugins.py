"""The example package, really installed, and metrics of one's own in runs and studies."""

import csv
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from tandem_evaluation.api import open_run

EXAMPLE = Path(__file__).resolve().parents[1] / "docs" / "examples" / "my_lab"
DROP = """
duration: 3
physics: {engine: mujoco}
world:
  objects:
    ball: {mass: 1, pose: {z: 30}, shapes: [{kind: ellipsoid, size: [0.1, 0.1, 0.1]}]}
metrics:
  fallen_m: {file: mine.py}
"""
MINE = """\
def fallen_m(run):
    heights = run.poses("ball")[:, 2]
    assert heights[0] < 100, "too high"
    return run.scenario.world.objects["ball"].pose.z - heights[-1]
"""


@pytest.fixture(scope="module")
def installed(tandem, tmp_path_factory):
    """The variables under which Tandem sees the package."""
    folder = tmp_path_factory.mktemp("plug-in")
    source, overlay = shutil.copytree(EXAMPLE, folder / "source"), folder / "overlay"
    (overlay / "share").mkdir(parents=True)
    flags = ["--offline", "--no-build-isolation", "--no-deps", "--prefix", overlay]
    install = tandem("exec", "uv", "pip", "install", *flags, source)
    assert install.status == 0, install.stderr
    shutil.rmtree(source)
    return os.environ | {"TANDEM_OVERLAY": str(overlay)}


@pytest.fixture
def drop(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "drop.yaml").write_text(DROP)
    return tmp_path / "drop.yaml"


def test_an_installed_metric_constraint_and_tree_node_all_act(tandem, installed):
    started = tandem.run(EXAMPLE / "cell.yaml", env=installed)
    run = open_run(started.out)
    assert run.success, run.reason
    (result,) = run.table("agent_results")
    assert result["success"] and result["time"] == pytest.approx(1.5, abs=0.05)
    velocities = np.diff(run.poses("arm/panda_link7")[:, :3], axis=0) / 0.01
    assert run.metrics["top_speed_m_s"] == pytest.approx(np.linalg.norm(velocities, axis=1).max())
    assert "top_speed_m_s</dt>" in (started.out / "report.html").read_text()
    free = tandem.run(EXAMPLE / "cell.yaml", "arms.arm.constraints=null", env=installed)
    assert free.status == 1
    assert "top_speed_m_s <= 0.35 does not hold" in free.result["reason"]


@pytest.mark.long
def test_a_missing_package_is_named_at_the_scenarios_line(tandem):
    check = tandem("check", EXAMPLE / "cell.yaml")
    assert check.status == 2
    assert "cell.yaml:14: metrics.top_speed_m_s names no file, and no installed" in check.stderr


@pytest.mark.long
@pytest.mark.parametrize(
    ("file", "after"),
    [
        ("metrics.py", "    steps = np.diff"),
        ("constraints.py", "        robot.require"),
        ("tree_nodes.py", "        return True"),
    ],
)
def test_a_fault_in_the_package_names_its_line(tandem, installed, tmp_path, file, after):
    overlay = shutil.copytree(installed["TANDEM_OVERLAY"], tmp_path / "overlay")
    (path,) = overlay.rglob(file)
    lines = path.read_text().splitlines()
    number = next(number for number, line in enumerate(lines) if line.startswith(after))
    lines.insert(number, " " * (len(after) - len(after.lstrip())) + "1 / 0")
    path.write_text("\n".join(lines))
    run = tandem.start_run(EXAMPLE / "cell.yaml", env=installed | {"TANDEM_OVERLAY": str(overlay)})
    assert run.status == 2, run.stderr
    assert f"{path}:{number + 1}: ZeroDivisionError" in run.stderr
    assert "Traceback" not in run.stderr
    if file != "constraints.py":
        assert "ZeroDivisionError" in run.result["reason"] and run.result["sim_seconds"] > 1


@pytest.mark.long
@pytest.mark.parametrize("flags", [[], ["--processes"]], ids=["alone", "processes"])
def test_a_metric_ends_a_run_and_its_fault_keeps_the_recording(tandem, drop, flags):
    stopped = tandem.run(drop, "stop_when=[fallen_m > 10]", flags=flags).result
    assert (stopped["details"]["ended_by"], stopped["sim_seconds"]) == ("condition", 2)
    assert stopped["metrics"]["fallen_m"] == pytest.approx(9.8 * 2**2 / 2, abs=0.1)
    for more, seconds in (([], 3), (["stop_when=[fallen_m > 10]"], 1)):
        run = tandem.start_run(drop, "world.objects.ball.pose.z=200", *more, flags=flags)
        assert run.status == 2
        assert run.stderr.count("mine.py:3: AssertionError: too high") == 1
        assert run.result["sim_seconds"] == pytest.approx(seconds, abs=0.1)


@pytest.mark.long
def test_a_study_has_the_metric_as_a_column_and_its_fault_as_a_row(tandem, drop, tmp_path):
    (tmp_path / "study.yaml").write_text(
        "scenario: drop.yaml\nseeds: 1\ntraces: failed\nmetrics: [fallen_m]\n"
        "vary: {world.objects.ball.pose.z: [5, 200]}"
    )
    command = tandem("study", tmp_path / "study.yaml", "--out", tmp_path / "out", "--workers=1")
    assert command.status == 1, command.stderr
    low, high = csv.DictReader((tmp_path / "out" / "results.csv").read_text().splitlines())
    assert float(low["fallen_m"]) == pytest.approx(4.95, abs=0.01)
    assert (high["status"], high["reason"]) == ("refused", "mine.py:3: AssertionError: too high")
    assert open_run(tmp_path / "out" / "runs" / "1").sim_seconds == 3
