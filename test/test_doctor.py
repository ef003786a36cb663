"""./tandem doctor, on machines that each have one thing wrong."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from environment import doctor
from environment.doctor import cache, machine
from environment.layout import CHECKOUT, Layout
from environment.packages import environment_steps


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A cache that is not set up, on a roomy disk, in a shell that has seen no ROS."""
    for name in list(os.environ):
        if name.startswith(("ROS_", "TANDEM_", "FAST", "RMW_")) or name.endswith("PATH"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setenv("TANDEM_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50e9))
    return tmp_path / "cache"


@pytest.fixture
def examine(home, capsys):
    def run():
        status = doctor.main(["--json"])
        report = json.loads(capsys.readouterr().out)
        assert report["ok"] == (status == 0)
        return status, {it["name"]: f"{it['status']}: {it['detail']}" for it in report["checks"]}

    return run


def touch(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(0o755)


def test_the_environment_of_these_tests_is_sound_and_no_other_ros(tandem):
    command = tandem("doctor", "--json")
    found = {it["name"]: it["status"] for it in json.loads(command.stdout)["checks"]}
    assert command.status == 0
    assert found["environment"] == found["build"] == found["other_ros"] == "ok"


def test_a_new_machine_has_no_fault_and_nothing_is_set_up(examine, home):
    status, found = examine()
    assert status == 0
    assert found["environment"].startswith("note: not set up")
    assert not home.exists()


def test_another_ros_is_named_but_is_no_fault(examine, tmp_path, monkeypatch):
    jazzy = tmp_path / "opt" / "jazzy"
    touch(jazzy / "bin" / "ros2")
    touch(jazzy / "python" / "rclpy" / "__init__.py")
    monkeypatch.setenv("ROS_DISTRO", "jazzy")
    monkeypatch.setenv("PATH", f"{jazzy}/bin:{os.defpath}")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}/mine:{jazzy}/python")
    status, found = examine()
    assert status == 0
    assert found["other_ros"].startswith(
        f"warning: ROS_DISTRO=jazzy, {jazzy}/python in PYTHONPATH, {jazzy}/bin in PATH."
    )


@pytest.mark.parametrize(
    ("name", "value", "check", "status", "words"),
    [
        ("TANDEM_HOME", "/home/some one", "cache", "fault", "no spaces"),
        ("TANDEM_HOME", "/dev/null/cache", "cache", "fault", "is not a folder"),
        ("TANDEM_OVERLAY", "/no/such/install", "overlay", "fault", "not a folder"),
        ("TANDEM_OVERLAY", str(CHECKOUT / "urdf"), "overlay", "warning", "holds no package"),
        ("TANDEM_BROWSER", "/no/such/browser", "browser", "warning", "no program"),
        ("ROS_DOMAIN_ID", "300", "ros_settings", "fault", "0 to 232"),
        ("RMW_IMPLEMENTATION", "rmw_zenoh_cpp", "ros_settings", "warning", "rmw_zenoh_cpp"),
        ("ROS_AUTOMATIC_DISCOVERY_RANGE", "OFF", "ros_settings", "warning", "RANGE=OFF"),
    ],
)
def test_a_wrong_variable_is_named(examine, monkeypatch, name, value, check, status, words):
    monkeypatch.setenv(name, value)
    exit_status, found = examine()
    assert found[check].startswith(status) and words in found[check]
    assert exit_status == (1 if status == "fault" else 0)


def test_an_overlay_for_another_python_is_a_fault(examine, tmp_path, monkeypatch):
    (tmp_path / "install" / "share").mkdir(parents=True)
    (tmp_path / "install" / "lib" / "python3.10").mkdir(parents=True)
    monkeypatch.setenv("TANDEM_OVERLAY", str(tmp_path / "install"))
    assert "python3.10 is not for our python3.11" in examine()[1]["overlay"]


def test_too_small_a_disk_is_a_fault(examine, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2e9))
    status, found = examine()
    assert status == 1
    assert "2.0 GB free, and set-up takes 6 GB" in found["cache"]


def test_an_environment_that_has_lost_its_files_is_a_fault(home):
    layout = Layout.find()
    for step in environment_steps(layout):
        touch(step.stamp)
        step.stamp.write_text(step.key)
    found = {it.name: it for it in cache.examine(layout)}["environment"]
    assert found.status == "fault"
    assert f"delete {layout.root}" in found.detail


def test_links_that_were_checked_out_as_files_are_a_fault(tmp_path, monkeypatch):
    (tmp_path / "config").mkdir()
    touch(tmp_path / "src" / "tandem_bringup" / "config")
    monkeypatch.setattr("environment.workspace.CHECKOUT", tmp_path)
    found = {it.name: it for it in machine.examine()}["files"]
    assert found.status == "fault"
    assert "a file in place of a link" in found.detail


def test_a_loopback_that_is_down_is_a_fault(home):
    isolated = ["unshare", "--net", "--map-root-user"]
    if subprocess.run([*isolated, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system permits no private network namespace")
    command = [*isolated, sys.executable, CHECKOUT / "tandem", "doctor"]
    answer = subprocess.run(command, capture_output=True, text=True)
    assert answer.returncode == 1
    assert "ip link set lo up" in answer.stdout
