"""Exit statuses and messages, as a user meets them."""

import json
import os

import pytest

FALLING_CUP = """
duration: 0.5
world:
  objects:
    cup: {model: cup, pose: {z: 0.5}}
"""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "apartmant"], "did you mean 'apartment'"),
        (["run", "apartment", "--set", "durration=3"], "did you mean 'duration'"),
        (["run", "apartment", "--seed", "many"], "--seed"),
        (["run", "apartment", "--without", "simulator"], "--processes"),
        (["check", "missing.yaml", "--json"], "missing.yaml"),
        (["bench", "apartmant"], "did you mean 'apartment'"),
        (["exec", "no-such-program"], "cannot run no-such-program"),
        (["fly"], "fly"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing_behind(tandem, tmp_path, arguments, message):
    command = tandem(*arguments, cwd=tmp_path)
    assert command.status == 2
    assert message in command.stderr
    assert "Traceback" not in command.stderr
    assert command.stdout == ""
    assert list(tmp_path.iterdir()) == []


def test_check_prints_only_json(tandem):
    command = tandem("check", "apartment", "--json")
    assert (command.status, json.loads(command.stdout)["kind"]) == (0, "scenario")


def test_a_scenario_of_things_alone_runs_without_ros(tandem, tmp_path):
    (tmp_path / "drop.yaml").write_text(FALLING_CUP)
    variables = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    command = tandem("run", "drop.yaml", cwd=tmp_path, env=variables)
    assert command.status == 0, command.stderr
    assert "tandem_sim" in command.stderr
    assert "rclpy" not in command.stderr
    result = json.loads((tmp_path / "runs" / "drop-0" / "result.json").read_text())
    assert result["sim_seconds"] == 0.5


def test_exec_becomes_the_command_and_keeps_other_software_out(tandem):
    foreign = {"PYTHONPATH": "/opt/ros/old/python", "AMENT_PREFIX_PATH": "/opt/ros/old"}
    command = tandem("exec", "sh", "-c", "echo $$; env; exit 7", env={**os.environ, **foreign})
    assert command.status == 7
    assert command.stdout.split()[0] == str(command.process.pid)
    assert "/opt/ros/old" not in command.stdout
    assert "OGRE2_RESOURCE_PATH=" in command.stdout
