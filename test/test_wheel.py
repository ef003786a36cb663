"""The wheel: what it holds, and the `tandem` command that it installs. No network is needed."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from environment.layout import CHECKOUT


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=CHECKOUT, check=True)
    (file,) = folder.glob("*-py3-none-any.whl")
    return file


def install(source, folder):
    """Into a new venv, with the hatchling of our own environment where a build needs one."""
    venv = folder / "my tools"
    create = ["-m", "venv", "--without-pip", "--system-site-packages", venv]
    subprocess.run([sys.executable, *create], check=True)
    options = ["--no-index", "--no-build-isolation", "--no-compile", "--no-cache-dir"]
    subprocess.run([venv / "bin" / "python", "-m", "pip", "install", *options, source], check=True)
    return venv


@pytest.fixture(scope="module")
def venv(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("wheel"))


def run(venv, *arguments, **variables):
    command = [venv / "bin" / "tandem", *arguments]
    variables = os.environ | variables
    return subprocess.run(command, cwd=venv.parent, env=variables, capture_output=True, text=True)


def test_it_has_one_package_and_no_dependency(wheel):
    archive = zipfile.ZipFile(wheel)
    package, information = sorted({name.split("/")[0] for name in archive.namelist()})
    assert (package, information.rpartition(".")[2]) == ("tandem_lab", "dist-info")
    assert b"Requires-Dist" not in archive.read(f"{information}/METADATA")


def test_it_carries_every_file_that_a_run_needs_once(wheel):
    carried = {Path(name) for name in zipfile.ZipFile(wheel).namelist()}
    folders = ["config", "launch", "urdf", "worlds", "docs/examples", "environment", "src/compat"]
    folders += [f"src/{it.parent.name}/{it.parent.name}" for it in CHECKOUT.glob("src/*/setup.py")]
    files = (file for folder in folders for file in (CHECKOUT / folder).rglob("*"))
    needed = {
        "tandem_lab" / file.relative_to(CHECKOUT)
        for file in files
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert needed - carried == set()
    assert [it.parent.name for it in carried if it.name == "starter.yaml"] == ["config"]


def test_the_installed_doctor_sets_nothing_up(venv, tmp_path):
    answer = run(venv, "doctor", "--json", TANDEM_HOME=str(tmp_path / "cache"))
    found = {it["name"]: it for it in json.loads(answer.stdout)["checks"]}
    assert found["files"]["status"] == "ok"
    assert str(venv) in found["files"]["detail"]
    assert not (tmp_path / "cache").exists()


def test_the_tests_are_said_to_need_a_checkout(venv):
    answer = run(venv, "test")
    assert answer.returncode == 2
    assert "in a checkout" in answer.stderr


@pytest.mark.long
def test_the_command_runs_the_apartment_and_writes_nothing_beside_itself(venv):
    (package,) = venv.glob("lib/*/site-packages/tandem_lab")
    before = set(package.rglob("*"))
    answer = run(venv, "run", "apartment", "--set=duration=2", "--json")
    assert json.loads(answer.stdout)["sim_seconds"] == 2, answer.stderr
    assert ">tandem run ./runs/" in (venv.parent / "runs/apartment-0/report.html").read_text()
    new = {file.relative_to(package) for file in set(package.rglob("*")) - before}
    assert {file.parts[:2] for file in new} <= {("environment", "__pycache__")}
    used = run(venv, "exec", "python", "-c", "import tandem_core; print(tandem_core.__file__)")
    assert Path(used.stdout).is_relative_to(os.environ["TANDEM_HOME"])


@pytest.mark.long
def test_a_git_url_installs_the_same_files(wheel, tmp_path):
    repository = tmp_path / "a clone"
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "build", "install", "log", "runs")
    shutil.copytree(CHECKOUT, repository, symlinks=True, ignore=unwanted)
    shutil.copy(CHECKOUT / ".gitignore", repository)
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Everything"]):
        subprocess.run([*git, *step], check=True)
    venv = install(f"git+{repository.as_uri()}", tmp_path)
    (packages,) = venv.glob("lib/*/site-packages")
    files = (file for file in (packages / "tandem_lab").rglob("*") if file.is_file())
    carried = {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("tandem_lab/")}
    assert {str(file.relative_to(packages)) for file in files} == carried
    assert run(venv, "doctor").returncode == 0
