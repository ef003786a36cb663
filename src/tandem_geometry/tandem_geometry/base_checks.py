"""Whether a robot's URDF has what its keys name, and could drive and see as they say."""

import math
from collections.abc import Iterator

import numpy as np

from tandem_core.errors import suggestion
from tandem_core.scenario.robot import Robot
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key
from tandem_geometry.base_urdf import base_urdf, rollers_of, wheel_axes
from tandem_geometry.urdf import Urdf

# The cosine of the most by which an axis or a lidar may be off.
ALIGNED = math.cos(math.radians(10))


def checked_base(robot: Robot, written: Urdf, key: Key, source: Source) -> Urdf:
    """The robot as it is simulated. `written` is its URDF as it was read."""
    _check_names(robot, written, key, source)
    urdf = base_urdf(robot)
    _check_wheels(robot, urdf, (*key, "drive"), source)
    if robot.lidar and robot.navigation and urdf.link_pose(robot.lidar.frame)[2, 2] < ALIGNED:
        cause = "is tilted or upside down, and navigation needs it level; turn it with `pose`"
        raise source.error((*key, "lidar"), cause)
    frames = _frames(robot, urdf)
    for name in robot.names.frames:
        if name not in frames:
            cause = f"is no frame of this robot; {suggestion(name, frames)}"
            raise source.error((*key, "remap", "frames", name), cause)
    return urdf


def check_frame_names(robots: dict[str, Robot], urdfs: dict[str, Urdf], source: Source) -> None:
    """In tf, two frames of one name would be one frame with two parents."""
    owners = {"map": "the world"}
    for name, robot in sorted(robots.items(), key=lambda it: it[1].remap is not None):
        for link in _frames(robot, urdfs[name]):
            if (frame := robot.names.frame(name, link)) in owners:
                cause = f"gives {link} the name {frame}, which is taken by {owners[frame]}"
                raise source.error(("robots", name, "remap"), cause)
            owners[frame] = f"{name}'s {link}"


def _frames(robot: Robot, urdf: Urdf) -> list[str]:
    optical = [robot.camera.optical_frame] if robot.camera else []
    return list(dict.fromkeys(["odom", *urdf.links, *optical]))


def _check_names(robot: Robot, urdf: Urdf, key: Key, source: Source) -> None:
    file = robot.urdf.name
    turning = [joint.name for joint in urdf.movable_joints() if joint.kind != "prismatic"]
    for place, name in _named_joints(robot):
        if name not in turning:
            cause = f"is {name!r}, no turning joint of {file}; {suggestion(name, turning)}"
            raise source.error((*key, *place), cause)
    for kind, it in (("lidar", robot.lidar), ("camera", robot.camera), ("bumper", robot.bumper)):
        if it is not None and it.link not in urdf.links:
            cause = f"is {it.link!r}, no link of {file}; {suggestion(it.link, urdf.links)}"
            raise source.error((*key, kind, "link"), cause)
    for kind, sensor in (("lidar", robot.lidar), ("camera", robot.camera)):
        if sensor is not None and sensor.pose is not None and sensor.frame in urdf.links:
            cause = f"makes a frame {sensor.frame}, which {file} has already; name that as the link"
            raise source.error((*key, kind, "pose"), cause)
    hubs = [urdf.joints[name].child for name in robot.drive.joints]
    for hub, (place, name) in zip(hubs, _named_joints(robot), strict=False):
        axis = urdf.link_pose(hub)[:3, :3] @ urdf.joints[name].axis
        if math.hypot(*axis[:2]) < ALIGNED:
            raise source.error((*key, *place), f"is {name!r}, whose axis is not level")


def _named_joints(robot: Robot) -> Iterator[tuple[Key, str]]:
    """The wheels come first."""
    drive = robot.drive
    places: list[Key] = [("wheels", index) for index in range(len(drive.wheels))]
    for place, name in zip(
        places or [("left_joint",), ("right_joint",)], drive.joints, strict=True
    ):
        yield ("drive", *place), name
    head = robot.camera.head if robot.camera else ()
    for field, name in zip(("pan_joint", "tilt_joint"), head, strict=False):
        yield ("camera", field), name


def _check_wheels(robot: Robot, urdf: Urdf, key: Key, source: Source) -> None:
    if robot.drive.kind != "differential":
        if np.linalg.matrix_rank(rollers_of(urdf, robot.drive).spins, rtol=1e-3) < 3:
            cause = f"cannot move it every way as {robot.drive.kind} wheels; is `kind` right?"
            raise source.error((*key, "wheels"), cause)
        return
    (left, right), axes = wheel_axes(urdf, robot.drive)
    if np.abs(axes[:, 1]).min() < ALIGNED:
        cause = f"has wheels that do not roll along x of {urdf.root}, which must point forward"
        raise source.error(key, cause)
    if left[1] < right[1]:
        raise source.error((*key, "left_joint"), "is on the right; swap it with right_joint")
