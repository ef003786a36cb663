"""The launch files, under upstream's `ros2 launch` and launch_testing."""

import json
import re
from operator import attrgetter
from xml.etree import ElementTree

import live_checks
import pytest

from tandem_core.resources import resource
from tandem_core.scenario.loader import load_scenario

SCENARIOS = sorted(file.stem for file in resource("config/scenarios").glob("*.yaml"))
# One argument of each launch file: how it is given, where it must arrive, and as what.
ARGUMENTS = {
    "apartment": ("time_of_day:=07:30", lambda it: it.hour_at(), 7.5),
    "assembly_line": ("worker:=true", lambda it: list(it.people_present()), ["worker"]),
    "box": ("delay:=0.001", attrgetter("arm_controller.delay"), 0.001),
    "floorplan": ("set:=people.walker_1.height=1.5", lambda it: it.people["walker_1"].height, 1.5),
    "free_toss": ("release_height:=0.8", lambda it: it.world.objects["carton"].pose.z, 0.8),
    "grab": ("loss:=0.01", attrgetter("arm_controller.loss"), 0.01),
    "kitting": ("assignment:=fixed", attrgetter("process.assignment"), "fixed"),
    "letters": ("sleeves:=true", attrgetter("assembly.supports.sleeves"), True),
    "nails": ("polygons:=true", attrgetter("assembly.supports.polygons"), True),
    "peg_in_hole": ("mode:=physics", attrgetter("assembly.mode"), "physics"),
    "reach": ("tip:=panda_hand", lambda it: it.arms["arm"].tip, "panda_hand"),
    "toss": ("belt_speed:=0.5", lambda it: it.world.objects["belt"].belt.speed, 0.5),
    "wing": ("assignment:=dynamic", attrgetter("process.assignment"), "dynamic"),
    "workbench": ("worker_height:=1.5", lambda it: it.people["worker"].height, 1.5),
}


def cases(names, quick):
    return [pytest.param(it, marks=[] if it == quick else pytest.mark.long) for it in names]


def launch(scenario, *arguments):
    return "ros2", "launch", "tandem_bringup", f"{scenario}.launch.py", *arguments


def test_every_scenario_has_a_launch_file():
    files = sorted(file.name for file in resource("launch").glob("*.py"))
    assert files == sorted(f"{name}.launch.py" for name in SCENARIOS)


@pytest.mark.upstream("ros2launch")
@pytest.mark.parametrize("scenario", cases(SCENARIOS, quick="free_toss"))
def test_a_launch_file_runs_with_its_arguments(shell, tmp_path, scenario):
    argument, read, expected = ARGUMENTS[scenario]
    out = tmp_path / "a run"
    printed = shell(*launch(scenario, argument, "duration:=0.4", "seed:=5", f"out:={out}"))
    started = set(re.findall(r"\[(\S+)\]: process started", printed))
    assert started == set(re.findall(r"\[(\S+)\]: process has finished cleanly", printed)), printed
    result = json.loads((out / "result.json").read_text())
    assert (result["scenario"], result["seed"], result["sim_seconds"]) == (scenario, 5, 0.4)
    assert read(load_scenario(out)) == expected


@pytest.mark.long
@pytest.mark.upstream("ros2launch")
def test_a_node_can_be_left_out(shell):
    printed = shell(*launch("floorplan", "duration:=0.4", "without:=tour"))
    assert "robot.navigator" in printed
    assert "robot.tour" not in printed


@pytest.mark.upstream("ros2launch")
def test_a_bad_argument_is_named_and_nothing_starts(shell, tmp_path):
    printed = shell(*launch("workbench", "worker_height:=180"), status=1)
    assert "heights are in metres" in printed
    assert "Traceback" not in printed
    assert not (tmp_path / "runs").exists()


@pytest.mark.upstream("launch_ros")
def test_rviz_is_given_the_layout_or_said_to_be_missing(tmp_path, monkeypatch):
    from launch import LaunchContext

    from tandem_bringup import launch_actions

    context = LaunchContext()
    context.launch_configurations.update(rviz="true", out=str(tmp_path))
    *arguments, start = launch_actions.scenario_actions("workbench", rviz="world")
    for argument in arguments:
        argument.execute(context)
    monkeypatch.setattr(launch_actions, "has_resource", lambda *_: False)
    with pytest.raises(launch_actions.InputError, match="needs the package rviz2"):
        start.execute(context)
    monkeypatch.setattr(launch_actions, "has_resource", lambda *_: True)
    (rviz,) = (it for it in start.execute(context) if getattr(it, "node_package", "") == "rviz2")
    words = [part.text for word in rviz.cmd[1:3] for part in word]
    assert words == ["--display-config", str(resource("config/rviz/world_with_people.rviz"))]


@pytest.mark.long
@pytest.mark.upstream("launch_testing", "launch_ros")
@pytest.mark.parametrize("scenario", live_checks.SYSTEMS)
def test_a_scenario_passes_its_launch_test(shell, tmp_path, scenario):
    test = live_checks.__file__.replace("live_checks.py", "under_launch.py")
    report = tmp_path / "report.xml"
    printed = shell("launch_test", test, f"tested:={scenario}", f"--junit-xml={report}")
    # A case that passed has no child, which would be its failure, error or reason for a skip.
    assert [len(it) for it in ElementTree.parse(report).iter("testcase")] == [0, 0, 0], printed
