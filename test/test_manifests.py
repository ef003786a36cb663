"""Each package.xml lists what its code imports, and a plain colcon finds the right packages."""

import ast
import sys
from xml.etree import ElementTree

import pytest
from catkin_pkg.topological_order import topological_order

from environment.layout import CHECKOUT

PACKAGES = sorted(file.parent for file in CHECKOUT.glob("src/*/setup.py"))
# Modules whose rosdep key is none of NAME, python3-NAME and python3-NAME-pip.
KEYS = {
    "PIL": "python3-pil",
    "coal": "python3-pin-pip",
    "cv2": "python3-opencv",
    "google": "python3-protobuf",
    "gz": "python3-gz-sim10",
    "mujoco": "python3-mujoco-core-pip",
    "pink": "python3-pin-pink-pip",
    "pinocchio": "python3-pin-pip",
    "pydantic_core": "python3-pydantic",
    "ruamel": "python3-ruamel.yaml",
    "tf2_ros": "tf2_ros_py",
}
# Only a program that runs in an environment of its own imports it.
ELSEWHERE = {"pclick"}


def imported(files):
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    names = [it.name for node in nodes if isinstance(node, ast.Import) for it in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names - ELSEWHERE


def unlisted(modules, package, *tags):
    manifest = ElementTree.parse(package / "package.xml").getroot()
    listed = {entry.text for entry in manifest if entry.tag in ("name", "depend", *tags)}
    return sorted(
        it
        for it in modules
        if not listed & {KEYS.get(it, it), f"python3-{it}", f"python3-{it}-pip"}
    )


@pytest.mark.parametrize("package", PACKAGES, ids=lambda it: it.name)
def test_a_manifest_lists_what_is_imported(package):
    code = imported((package / package.name).rglob("*.py"))
    assert unlisted(code, package, "exec_depend") == []
    helpers = {file.stem for file in CHECKOUT.glob("**/test/**/*.py")}
    # It depends on all others, and colcon refuses a cycle. Tests run with the workspace sourced.
    tests = imported((package / "test").rglob("*.py")) - helpers - {"tandem_bringup"}
    assert unlisted(tests, package, "exec_depend", "test_depend") == []


def test_the_workspace_has_our_packages_and_none_that_stock_ros_has():
    ordered = topological_order(str(CHECKOUT))
    assert all(folder is not None for folder, _ in ordered), "the dependencies form a cycle"
    found = [package.name for _, package in ordered]
    others = ["gazebo_msgs", "tandem_interfaces", "tandem_ros_tests"]
    assert sorted(found) == sorted([*others, *(package.name for package in PACKAGES)])
