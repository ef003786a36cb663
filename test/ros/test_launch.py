"""The launch files, with upstream's launch packages, and the RViz configuration."""

import json
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from tandem_core.resources import resource
from tandem_core.scenario.loader import load_scenario
from tandem_core.yaml_file import read_yaml

needs_launch = pytest.mark.skipif(
    find_spec("launch_testing") is None,
    reason="launch_testing cannot be imported; test_processes.py runs the same checks",
)


@needs_launch
def test_the_scenarios_pass_their_launch_test(tmp_path):
    test = Path(__file__).parent / "programs" / "under_launch.py"
    run = subprocess.run(
        ["launch_test", test], cwd=tmp_path, capture_output=True, text=True, timeout=600
    )
    assert run.returncode == 0, run.stdout + run.stderr


@needs_launch
def test_ros2_launch_passes_its_arguments_on(tandem, tmp_path):
    launch = ("exec", "ros2", "launch", "tandem_bringup", "floorplan.launch.py")
    command = tandem(*launch, "duration:=1", "seed:=5", "without:=tour", f"out:={tmp_path}")
    assert command.status == 0, command.stdout
    result = json.loads((tmp_path / "result.json").read_text())
    assert (result["scenario"], result["seed"], result["sim_seconds"]) == ("floorplan", 5, 1)
    assert "robot.navigator" in command.stdout
    assert "robot.tour" not in command.stdout


@needs_launch
def test_the_workbench_is_launched_with_its_settings(tandem, tmp_path):
    launch = ("exec", "ros2", "launch", "tandem_bringup", "workbench.launch.py")
    command = tandem(*launch, "worker_height:=1.5", "shelf_height:=2.1", f"out:={tmp_path}")
    assert command.status == 0, command.stdout
    assert "it is too high" in json.loads((tmp_path / "result.json").read_text())["reason"]


@needs_launch
@pytest.mark.parametrize("scenario", ["box", "grab"])
def test_an_impact_scenario_is_launched_with_its_link(tandem, tmp_path, scenario):
    launch = ("exec", "ros2", "launch", "tandem_bringup", f"{scenario}.launch.py")
    command = tandem(*launch, "delay:=0.001", "duration:=1", f"out:={tmp_path}")
    assert command.status == 0, command.stdout
    assert load_scenario(tmp_path).arm_controller.delay == 0.001
    assert json.loads((tmp_path / "result.json").read_text())["metrics"]["baseline_cycle_time_s"]


@needs_launch
@pytest.mark.parametrize("scenario", ["nails", "letters"])
def test_an_assembly_is_launched_with_its_supports(tandem, tmp_path, scenario):
    launch = ("exec", "ros2", "launch", "tandem_bringup", f"{scenario}.launch.py")
    command = tandem(*launch, "sleeves:=true", "operator:=false", "duration:=1", f"out:={tmp_path}")
    assert command.status == 0, command.stdout
    assert load_scenario(tmp_path).assembly.supports.sleeves
    assert json.loads((tmp_path / "result.json").read_text())["metrics"]["contact_rate_hz"]


def durabilities(layout):
    manager = read_yaml(resource(f"config/rviz/{layout}.rviz")).value["Visualization Manager"]
    return {
        topic.value["Value"].text: topic.value["Durability Policy"].text
        for display in manager.value["Displays"].value
        for key, topic in display.value.items()
        if key.endswith("Topic")
    }


@pytest.mark.parametrize("scenario", ["assembly_line", "reach", "toss", "box", "grab"])
def test_rviz_shows_the_world_and_every_arm(scenario):
    layout = "panda" if scenario in ("toss", "box") else scenario
    latched = {topic for topic, kind in durabilities(layout).items() if kind == "Transient Local"}
    arms = {f"/{arm}/robot_description" for arm in load_scenario(scenario).arms}
    assert latched == {"/world/markers", *arms}


def test_rviz_shows_the_parts_and_their_cues():
    latched = dict.fromkeys(["/world/markers", "/assembly/markers"], "Transient Local")
    assert durabilities("assembly") == latched | {"/assembly/cues": "Volatile"}


def test_rviz_shows_the_hall_the_team_and_the_robots_plan():
    shown = {"/world/markers", "/people/markers", "/robot/plan", "/arm/robot_description"}
    assert shown < set(durabilities("wing"))


def test_rviz_shows_map_scan_path_robot_person_and_camera():
    assert durabilities("apartment") == {
        "/robot/map": "Transient Local",
        "/robot/robot_description": "Transient Local",
        "/robot/scan": "Volatile",
        "/robot/plan": "Volatile",
        "/people/markers": "Volatile",
        "/robot/camera/image_raw": "Volatile",
    }
