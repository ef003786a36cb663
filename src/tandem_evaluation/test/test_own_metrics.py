"""Metrics from a file beside the scenario, on runs whose truth the test dictates."""

import json

import pytest

from tandem_core.errors import InputError
from tandem_core.scenario.loader import load_with_source
from tandem_evaluation.metric_names import check_metric_names
from tandem_evaluation.results import conclude_again

MINE = """\
import numpy as np

def beyond_s(run, x=0.0):
    return 0.02 * np.sum(run.poses("robot")[:, 0] > x)

def tiny(run): return np.float32(2**-30)
def flag(run): return np.True_
def endless(run): return np.inf
def several(run): return run.times
def broken(run): return run.poses("nobody")
def leaves(run): raise SystemExit(0)
"""


@pytest.fixture
def measured(scripted, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)

    def start(keys, *overrides):
        script = scripted(f"metrics.own={{file: {tmp_path}/mine.py, {keys}}}", *overrides)
        script.drive(2.0, velocity=(0.5, 0))
        return script

    return start


def test_a_metric_takes_arguments_and_decides_a_requirement(measured):
    script = measured("name: beyond_s, arguments: {x: 0.755}", "requirements=[own < 0.6]")
    result = script.result()
    assert (result.metrics["own"], result.success) == (pytest.approx(0.5), True)
    assert "<dt>own</dt>" in (script.out / "report.html").read_text()


@pytest.mark.parametrize(("name", "value"), [("tiny", 2**-30), ("flag", True), ("endless", None)])
def test_numpys_values_reach_the_json_unrounded(measured, name, value):
    (script := measured(f"name: {name}")).result()
    stored = json.loads((script.out / "result.json").read_text())["metrics"]["own"]
    assert (stored, type(stored)) == (value, type(value))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("name: several", r"mine\.py:9: the metric own returned a ndarray"),
        ("name: broken", r"mine\.py:10: InputError: the run has no pose of 'nobody'"),
        ("name: leaves", r"mine\.py:11: SystemExit"),
        ("name: beyond", r"mine\.py: has no function named beyond; did you mean 'beyond_s'"),
        ("name: beyond_s, arguments: {y: 1}", r"mine\.py:3: .* unexpected keyword argument 'y'"),
    ],
)
def test_a_fault_names_its_line_and_the_rest_is_kept(measured, keys, message):
    script = measured(keys, "requirements=[collisions == 0]")
    with pytest.raises(InputError, match=message):
        script.result()
    result = json.loads((script.out / "result.json").read_text())
    assert (result["success"], result["metrics"]["own"]) == (False, None)
    assert result["metrics"]["distance_m"] == pytest.approx(0.99)


def test_a_mended_metric_is_taken_without_running_again(measured):
    script = measured("name: broken")
    with pytest.raises(InputError) as fault:
        script.result()
    fault.value.file.write_text("def broken(run): return len(run.times)")
    conclude_again(script.out)
    assert json.loads((script.out / "result.json").read_text())["metrics"]["own"] == 100


@pytest.mark.parametrize("name", ["collisions", "seed"])
def test_a_name_that_results_have_is_refused_without_executing_the_file(tmp_path, name):
    (tmp_path / "mine.py").write_text(f"open('{tmp_path}/executed', 'w')")
    (tmp_path / "a.yaml").write_text(f"metrics:\n  {name}: {{file: mine.py}}")
    with pytest.raises(InputError, match=rf"a\.yaml:2: metrics\.{name} has a name that results"):
        check_metric_names(*load_with_source(tmp_path / "a.yaml"))
    assert not (tmp_path / "executed").exists()
