"""An arm as an SDF model. Its start posture is each joint's zero in Gazebo."""

from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from tandem_core.frames import Array
from tandem_core.materials import Materials
from tandem_geometry.arms.installed import InstalledArm
from tandem_geometry.mesh_file import read_mesh
from tandem_geometry.urdf import Link, Mesh
from tandem_sim.gazebo import sdf
from tandem_sim.gazebo.robot_sdf import add_joint, add_link, joint_name
from tandem_sim.gazebo.sdf import add

# Radians or metres beyond a limit. DART's servo can stick at a stop, so the driver stops it sooner.
END_STOP = 0.002
STRONGEST = 1e7  # Gazebo wants an effort limit for every joint that it drives


def add_arm(world: Element, arm: InstalledArm, root_mask: int, stem: Path, tick: float) -> None:
    """`stem` starts the names of its mesh files. `root_mask` lets the root overlap its stand."""
    model = add(world, "model", name=arm.name)
    sdf.add_pose(model, arm.spec.pose.matrix())
    add(model, "self_collide", arm.spec.self_collide)
    _add_parts(model, arm, ("world", np.eye(4)), root_mask, stem, tick)


def with_surfaces(arm: InstalledArm, materials: Materials) -> InstalledArm:
    links = {}
    for name, link in arm.urdf.links.items():
        surface = materials.surface(arm.owner_of(name), link.friction)
        links[name] = replace(link, friction=surface.friction, restitution=surface.restitution)
    return replace(arm, urdf=replace(arm.urdf, links=links))


def mount_arm(robot: Element, root: str, arm: InstalledArm, stem: Path, tick: float) -> None:
    """Into a robot's model, on its link `root`, so that the two are one mechanism."""
    _add_parts(robot, arm, (root, arm.spec.pose.matrix()), sdf.LOOSE, stem, tick)


def _add_parts(
    model: Element,
    arm: InstalledArm,
    mount: tuple[str, Array],
    root_mask: int,
    stem: Path,
    tick: float,
) -> None:
    """`mount` is the link that bears it, and the 4x4 pose of its root in the model."""
    links = {
        name: _with_plain_meshes(link, f"{stem}_{number}")
        for number, (name, link) in enumerate(arm.urdf.links.items())
    }
    urdf, (parent, base) = replace(arm.urdf, links=links), mount
    for number, name in enumerate(arm.chain.links[:-1]):
        mask = sdf.LOOSE if number else root_mask
        link = add_link(model, urdf, name, Path(f"{stem}_{number}.obj"), arm.start, mask, None)
        link.set("name", link_name(arm.name, name))
        link.remove(link.findall("pose")[0])
        sdf.add_pose(link, base @ urdf.link_pose(name, arm.start))
    anchor = add(model, "joint", name="#anchor", type="fixed")
    add(anchor, "parent", parent)
    add(anchor, "child", link_name(arm.name, urdf.root))
    for number, joint in enumerate(urdf.movable_joints()):
        start = arm.start[joint.name]
        lower, upper = joint.lower - start - END_STOP, joint.upper - start + END_STOP
        element = add_joint(
            model,
            urdf,
            replace(joint, lower=lower, upper=upper, effort=min(joint.effort, STRONGEST)),
        )
        element.set("name", arm_joint_name(arm.name, joint.name))
        for end in (*element.findall("parent"), *element.findall("child")):
            end.text = link_name(arm.name, end.text or "")
        add(element, "axis/dynamics/damping", joint.damping)
        add(element, "axis/dynamics/friction", joint.friction)
        sensor = add(element, "sensor", name="effort", type="force_torque")
        add(sensor, "topic", effort_topic(arm, number))
        sdf.add_period(sensor, tick)
        add(sensor, "force_torque/frame", "sensor")
        add(sensor, "force_torque/measure_direction", "parent_to_child")


def effort_topic(arm: InstalledArm, joint: int) -> str:
    return f"/{arm.name}/effort_{joint}"


def link_name(arm: str, urdf_name: str) -> str:
    """`world` is a usual name in a URDF, and is taken in SDF. So may the robot's own names be."""
    return f"{urdf_name}{sdf.OF_ARM}{arm}"


def arm_joint_name(arm: str, urdf_name: str) -> str:
    return f"{joint_name(urdf_name)}#{arm}"


def _with_plain_meshes(link: Link, stem: str) -> Link:
    """Physics gets the very triangles that the planner read, whatever their format and scale."""
    collisions = list(link.collisions)
    for number, shape in enumerate(collisions):
        if isinstance(shape, Mesh):
            file = Path(f"{stem}_{number}.stl")
            read_mesh(shape.file).copy().apply_transform(np.diag([*shape.scale, 1])).export(file)
            collisions[number] = replace(shape, file=file, scale=(1, 1, 1))
    return replace(link, collisions=tuple(collisions))
