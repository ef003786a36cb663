"""The doctor's look at the cache, the environment in it, and the user's overlays."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from typing import Iterator

from environment.doctor.finding import FAULT, NOTE, OK, WARNING, Finding
from environment.layout import PINS, Layout, SetupError, requirement_lines
from environment.micromamba import check_installer
from environment.packages import environment_steps
from environment.variables import base_variables
from environment.workspace import Workspace, has_package, overlays

SET_UP_BYTES = 6e9
SPARE_BYTES = 0.5e9
# Those with native code of their own, which break when files of the environment are lost.
LIBRARIES = ("rclpy.node", "gz.sim", "mujoco", "cv2", "h5py", "numba", "scipy.spatial")
UPSTREAM = ("ros2launch", "launch_testing", "ros2action", "tf2_ros_py", "py_trees_ros", "rviz2")


def examine(layout: Layout) -> Iterator[Finding]:
    try:
        is_installed = all(step.done() for step in environment_steps(layout))
    except OSError:
        is_installed = False
    yield _cache(layout, is_installed)
    yield _environment(layout) if is_installed else _installer(layout)
    try:
        prefixes = overlays()
        yield _overlay(prefixes)
        yield _upstream(prefixes)
        if is_installed:
            yield _build(layout)
    except (SetupError, OSError) as error:
        yield Finding("overlay", FAULT, str(error))


def _cache(layout: Layout, is_installed: bool) -> Finding:
    folder = next(it for it in (layout.root, *layout.root.parents) if os.path.lexists(it))
    advice = "set TANDEM_HOME to another folder"
    if not folder.is_dir():
        return Finding("cache", FAULT, f"{folder} is not a folder; {advice}")
    if not os.access(folder, os.W_OK | os.X_OK):
        status = WARNING if is_installed else FAULT
        return Finding("cache", status, f"cannot write to {folder}, so cannot build; {advice}")
    if os.statvfs(folder).f_flag & os.ST_NOEXEC:
        return Finding("cache", FAULT, f"{folder} is mounted noexec; {advice}")
    free = shutil.disk_usage(folder).free
    room = f"{layout.home}, with {free / 1e9:.1f} GB free"
    if free < SET_UP_BYTES and not (layout.prefix / ".conda.done").exists():
        needed = f"set-up takes {SET_UP_BYTES / 1e9:.0f} GB"
        return Finding("cache", FAULT, f"{room}, and {needed}; make room, or {advice}")
    return Finding("cache", WARNING if free < SPARE_BYTES else OK, room)


def _installer(layout: Layout) -> Finding:
    try:
        check_installer(layout)
    except SetupError as error:
        return Finding("environment", FAULT, str(error))
    state = "partly set up" if os.path.lexists(layout.prefix) else "not set up"
    return Finding("environment", NOTE, f"{state}; the next command does that, over the network")


def _environment(layout: Layout) -> Finding:
    probe = [f"{layout.prefix}/bin/python", "-P", "-c", f"import {', '.join(LIBRARIES)}"]
    try:
        variables = base_variables(layout)
        answer = subprocess.run(probe, env=variables, capture_output=True, check=False)
        if answer.returncode == 0:
            return Finding("environment", OK, f"ROS 2, Gazebo and MuJoCo load, from {layout.root}")
        lines = answer.stderr.decode(errors="replace").splitlines()
        cause = lines[-1] if lines else f"Python ended with status {answer.returncode}"
    except (OSError, ValueError) as error:
        cause = str(error)
    return Finding("environment", FAULT, f"is broken ({cause}); delete {layout.root} to renew it")


def _build(layout: Layout) -> Finding:
    pending = sum(not step.done() for step in Workspace(layout).steps())
    if pending:
        return Finding("build", NOTE, f"the next command builds {pending} of Tandem's packages")
    return Finding("build", OK, "up to date")


def _overlay(prefixes: list[Path]) -> Finding:
    named = os.environ.get("TANDEM_OVERLAY")
    if not named:
        return Finding("overlay", OK, "none")
    if not prefixes:
        return Finding("overlay", WARNING, f"{named} holds no package; name an install folder")
    pin = next(it for it in requirement_lines(PINS / "conda.txt") if it.startswith("python="))
    ours = "python" + ".".join(pin.split("=")[1].split(".")[:2])
    for folder in (it for prefix in prefixes for it in prefix.glob("lib/python3.*")):
        if folder.name != ours:
            detail = f"{folder} is not for our {ours}; build it again with tandem exec colcon build"
            return Finding("overlay", FAULT, detail)
    return Finding("overlay", OK, named)


def _upstream(prefixes: list[Path]) -> Finding:
    absent = [name for name in UPSTREAM if not has_package(name, prefixes)]
    if absent:
        return Finding("ros_tools", NOTE, f"no overlay has {', '.join(absent)}; runs need none")
    return Finding("ros_tools", OK, ", ".join(UPSTREAM))
