"""The doctor's look at what another ROS has left in the user's shell."""

from __future__ import annotations

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Iterator, Mapping

from environment.doctor.finding import FAULT, OK, WARNING, Finding
from environment.layout import SetupError
from environment.variables import DEFAULTS, FIXED
from environment.workspace import overlays

HIGHEST_DOMAIN = 232
# What marks an entry of each search path as a ROS installation's.
ROS_MARKS = {
    "AMENT_PREFIX_PATH": ("",),
    "COLCON_PREFIX_PATH": ("",),
    "CMAKE_PREFIX_PATH": ("share/ament_index", ".catkin"),
    "PYTHONPATH": ("rclpy", "rospy"),
    "LD_LIBRARY_PATH": ("librcl.so", "libroscpp.so"),
    "PATH": ("ros2", "roscore"),
}
# These reach Tandem's nodes, and change how they find each other.
PASSED_ON = (
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "ROS_DISCOVERY_SERVER",
    "ROS_SECURITY_ENABLE",
    "ROS_STATIC_PEERS",
)


def examine(variables: Mapping[str, str], own: list[Path]) -> Iterator[Finding]:
    """What lies under `own`, or in an overlay, is no other ROS."""
    with suppress(SetupError, OSError):
        own = [*own, *overlays()]
    yield _other_ros(variables, own)
    yield _settings(variables)


def _other_ros(variables: Mapping[str, str], own: list[Path]) -> Finding:
    def is_foreign(entry: str) -> bool:
        path = Path(os.path.realpath(entry))
        return bool(entry) and not any(it == path or it in path.parents for it in own)

    places = [
        f"{entry} in {name}"
        for name, marks in ROS_MARKS.items()
        for entry in filter(is_foreign, variables.get(name, "").split(os.pathsep))
        if any(os.path.lexists(Path(entry, mark)) for mark in marks)
    ]
    distro = variables.get("ROS_DISTRO") or FIXED["ROS_DISTRO"]
    is_other_distro = distro != FIXED["ROS_DISTRO"]
    if not (places or is_other_distro):
        return Finding("other_ros", OK, "none on the path")
    places = [f"ROS_DISTRO={distro}"] * is_other_distro + places
    detail = f"{', '.join(places)}. Tandem runs without its libraries"
    if is_other_distro:
        detail += f"; its nodes may not understand ours, which are {FIXED['ROS_DISTRO']}'s"
    program = shutil.which("ros2", path=variables.get("PATH", ""))
    if program and is_foreign(program):
        detail += f"; run {program} directly, not through tandem exec"
    return Finding("other_ros", WARNING, detail)


def _settings(variables: Mapping[str, str]) -> Finding:
    domain = variables.get("ROS_DOMAIN_ID", "").strip()
    if domain and not (re.fullmatch("[0-9]{1,3}", domain) and int(domain) <= HIGHEST_DOMAIN):
        detail = f"ROS_DOMAIN_ID is '{domain}'; domains are 0 to {HIGHEST_DOMAIN}"
        return Finding("ros_settings", FAULT, detail)
    changed = [name for name in PASSED_ON if variables.get(name)]
    changed += [name for name, value in DEFAULTS.items() if variables.get(name, value) != value]
    remarks = [f"{name}={variables[name]} applies to Tandem's nodes too" for name in changed]
    ours = FIXED["RMW_IMPLEMENTATION"]
    if (variables.get("RMW_IMPLEMENTATION") or ours) != ours:
        remarks.append(f"RMW_IMPLEMENTATION is {variables['RMW_IMPLEMENTATION']}; we use {ours}")
    if remarks:
        return Finding("ros_settings", WARNING, "; ".join(remarks))
    return Finding("ros_settings", OK, "traffic stays on this machine")
