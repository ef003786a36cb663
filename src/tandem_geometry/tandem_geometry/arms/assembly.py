"""An arm's URDF with what its model adds: a tool, and the physics of its joints."""

from dataclasses import replace
from xml.etree.ElementTree import SubElement, fromstring, tostring

import numpy as np

from tandem_core.companion_files import with_meshes_renamed
from tandem_core.errors import InputError, suggestion
from tandem_core.scenario.arm import Arm
from tandem_core.scenario.mechanism import Mechanism, Tool
from tandem_core.scenario.values import Key
from tandem_core.signals import DONE, EXPECT_IMPACT, JOINT_SENSORS, SEALED, SUCTION, ArmSignals
from tandem_geometry.arms import anatomy
from tandem_geometry.urdf import Joint, Urdf
from tandem_geometry.urdf_file import read_urdf

MOUNT = "tool_mount"
# An arm's topics, which no sensor's can share a name with.
_TAKEN = (SEALED, SUCTION, EXPECT_IMPACT, DONE, "joint_states", "joint_commands", "folded")


class ArmError(InputError):
    """A fault in the value of `key`, one of an arm's keys."""

    def __init__(self, key: Key, cause: str) -> None:
        super().__init__(cause)
        self.key = key


def assembled_urdf(spec: Arm) -> Urdf:
    """The files themselves stay as they are."""
    urdf = read_urdf(spec.urdf, spec.arguments)
    if spec.tool is not None:
        urdf = _with_tool(urdf, spec.flange, spec.tool)
    for key, part in spec.mechanisms().items():
        check_names(part, urdf, key)
    joints = dict(urdf.joints)
    for name, model in spec.all_joints.items():
        given = {"friction": model.friction, "damping": model.damping}
        joints[name] = replace(
            joints[name],
            passive=model.passive,
            **{key: value for key, value in given.items() if value is not None},  # type: ignore[arg-type]
        )
    return replace(urdf, joints=joints)


def links_beyond(urdf: Urdf, link: str) -> list[str]:
    """The link, and all that hang from it."""
    links = [link]
    for parent in links:
        links += [joint.child for joint in urdf.joints.values() if joint.parent == parent]
    return links


def read_tool(tool: Tool, key: Key) -> Urdf:
    try:
        urdf = read_urdf(tool.urdf)
    except InputError as error:
        raise ArmError((*key, "urdf"), f"cannot be used: {error}") from None
    _require(tool.tcp, list(urdf.links), "link", (*key, "tcp"))
    return urdf


def check_names(part: Mechanism, urdf: Urdf, key: Key, is_tool: bool = False) -> None:
    links = list(urdf.links)
    for name, model in part.joints.items():
        at = (*key, "joints", name)
        _require(name, [joint.name for joint in urdf.movable_joints()], "movable joint", at)
        if model.stiffness is not None and (model.passive or not model.rotor_inertia):
            raise ArmError((*at, "stiffness"), "needs a motor, and its rotor_inertia")
    for name, loop in part.loops.items():
        for end in ("link", "other"):
            _require(getattr(loop, end), links, "link", (*key, "loops", name, end))
        if urdf.carrier(loop.link)[0] == urdf.carrier(loop.other)[0]:
            raise ArmError((*key, "loops", name), "joins two links that are fixed to each other")
    for name, sensor in part.sensors.items():
        _require(sensor.link, links, "link", (*key, "sensors", name, "link"))
        if (
            sensor.kind == "force_torque"
            and not is_tool
            and urdf.carrier(sensor.link)[0] == urdf.root
        ):
            raise ArmError((*key, "sensors", name, "link"), "must be beyond the arm's first joint")
        if name in _TAKEN:
            raise ArmError((*key, "sensors", name), "has the name of one of an arm's topics")


def signals_of(spec: Arm, urdf: Urdf, tip: str) -> ArmSignals:
    own = [joint.name for joint in anatomy.arm_joints(urdf, tip) if not joint.passive]
    driven = [it.name for it in urdf.movable_joints() if not (it.passive or it.mimics)]
    joints = [*own, *(name for name in driven if name not in own)]
    sensors: dict[str, str] = {name: it.kind for name, it in spec.all_sensors.items()}
    sensors |= {SEALED: "switch"} if spec.suction else {}
    reported: tuple[str, ...] = JOINT_SENSORS
    if wanted := spec.signals:
        for field, valid, what in (
            ("controls", joints, "driven joint"),
            ("outputs", sensors, "sensor"),
        ):
            names = getattr(wanted, field) or ()
            for index, name in enumerate(names):
                _require(name, list(valid), what, ("signals", field, index))
            if len(set(names)) < len(names):
                raise ArmError(("signals", field), "has a name twice")
        joints = joints if wanted.controls is None else list(wanted.controls)
        sensors = sensors if wanted.outputs is None else {it: sensors[it] for it in wanted.outputs}
        if wanted.joint_sensors is not None:
            reported = tuple(it for it in JOINT_SENSORS if it in wanted.joint_sensors)
    kinds = tuple(spec.control if name in own else "position" for name in joints)
    events = (*((SUCTION,) if spec.suction else ()), EXPECT_IMPACT, DONE)
    return ArmSignals(tuple(joints), kinds, reported, sensors, events)


def _require(name: str, valid: list[str], what: str, key: Key) -> None:
    if name not in valid:
        raise ArmError(key, f"names {name[:80]!r}, no {what}; {suggestion(name, valid)}")


def _with_tool(arm: Urdf, flange: str | None, tool: Tool) -> Urdf:
    if flange is None:
        raise ArmError(("flange",), "is missing; name the link that the tool is bolted to")
    _require(flange, list(arm.links), "link", ("flange",))
    own, gone = read_tool(tool, ("tool",)), set(links_beyond(arm, flange)[1:])
    links = {name: link for name, link in arm.links.items() if name not in gone}
    joints = {name: joint for name, joint in arm.joints.items() if joint.child not in gone}
    mount = Joint(MOUNT, "fixed", flange, own.root, tool.pose.matrix(), np.eye(3)[0], 0, 0, 0, 0)
    for name in (links.keys() & own.links.keys()) | ({*joints, MOUNT} & own.joints.keys()):
        raise ArmError(("tool", "urdf"), f"has a {name!r}, as the arm does; rename it")
    text = _joined_text(arm, {*links, *joints}, mount, own, tool)
    return Urdf(arm.root, links | own.links, joints | {MOUNT: mount} | own.joints, text)


def _joined_text(arm: Urdf, kept: set[str], mount: Joint, own: Urdf, tool: Tool) -> str:
    """For `robot_description`. The reader has refused entities in both texts."""
    robot = fromstring(arm.text.lstrip())
    for element in list(robot):
        if element.tag in ("link", "joint") and element.get("name") not in kept:
            robot.remove(element)
    joint = SubElement(robot, "joint", name=MOUNT, type="fixed")
    SubElement(joint, "parent", link=mount.parent)
    SubElement(joint, "child", link=mount.child)
    at = tool.pose
    turn = " ".join(map(str, np.radians([at.roll_deg, at.pitch_deg, at.yaw_deg]).tolist()))
    SubElement(joint, "origin", xyz=f"{at.x} {at.y} {at.z}", rpy=turn)
    text = with_meshes_renamed(own.text, tool.urdf, lambda mesh: mesh.resolve().as_uri())
    robot.extend(fromstring(text.lstrip()))
    return tostring(robot, "unicode")
