"""A robot and its sensors as an SDF model.

Links on fixed joints are merged into the link that carries them, as Gazebo's own URDF converter
does. Unlike there, each collision keeps its URDF link's name, so that a contact can name it.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from tandem_core.frames import Array
from tandem_core.materials import Surface
from tandem_geometry.base_urdf import rollers_of
from tandem_geometry.inertia import MASSLESS
from tandem_geometry.solids import Solid
from tandem_geometry.urdf import Joint, Mesh, Urdf
from tandem_sim.gazebo import sdf
from tandem_sim.gazebo.meshes import solid_triangles, write_obj
from tandem_sim.gazebo.sdf import add
from tandem_sim.scene import RobotBody, Scene

ALL_VISIBLE = 0x0FFFFFFF
VISIBILITY_BITS = 24
NEAR_CLIP = 0.05
# Wheels and casters are always on the floor. Reporting that in each step would only cost time.
GROUND_CLEARANCE = 0.005


def sensor_topics(robot: RobotBody) -> dict[str, str]:
    """Gazebo's topic for each kind of frame that the robot's sensors give."""
    topics = {"scan": f"/{robot.name}/scan"} if robot.spec.lidar else {}
    if robot.spec.camera:
        topics["color"] = f"/{robot.name}/camera/image"
        topics["depth"] = f"/{robot.name}/camera/depth_image"
    return topics


def add_robot(world: Element, scene: Scene, index: int, folder: Path) -> Element:
    robot = scene.robots[index]
    model = add(world, "model", name=robot.name)
    sdf.add_pose(model, robot.pose)
    # A lidar looks out from inside its robot's shell, so that shell is hidden from it alone.
    own_bit = 1 << index % VISIBILITY_BITS
    moving = [robot.urdf.root, *(joint.child for joint in robot.urdf.movable_joints())]
    links = {}
    for number, name in enumerate(moving):
        mesh_file = folder / f"robot{index}_{number}.obj"
        links[name] = add_link(model, robot.urdf, name, mesh_file, {}, sdf.LOOSE, robot.pose)
        for visual in links[name].findall("visual"):
            add(visual, "visibility_flags", own_bit)
    for joint in robot.urdf.movable_joints():
        add_joint(model, robot.urdf, joint)
    if robot.spec.drive.wheels:
        _add_rollers(links, robot)

    def add_sensor(name: str, kind: str, link: str, rate: float) -> Element:
        carrier, pose = robot.urdf.carrier(link)
        sensor = add(links[carrier], "sensor", name=name, type=kind)
        sdf.add_pose(sensor, pose)
        add(sensor, "topic", f"/{robot.name}/{name}")
        sdf.add_period(sensor, scene.period_steps(rate) * scene.step)
        return sensor

    if lidar := robot.spec.lidar:
        rays = add(add_sensor("scan", "gpu_lidar", lidar.frame, lidar.rate), "lidar")
        add(rays, "scan/horizontal/samples", lidar.rays)
        add(rays, "scan/horizontal/min_angle", -math.pi)
        add(rays, "scan/horizontal/max_angle", math.pi - math.tau / lidar.rays)
        add(rays, "range/min", NEAR_CLIP)
        add(rays, "range/max", lidar.range)
        add(rays, "visibility_mask", ALL_VISIBLE & ~own_bit)
    if camera := robot.spec.camera:
        lens = add(add_sensor("camera", "rgbd_camera", camera.frame, camera.rate), "camera")
        add(lens, "horizontal_fov", math.radians(camera.fov_deg))
        add(lens, "image/width", camera.width)
        add(lens, "image/height", camera.height)
        add(lens, "clip/near", NEAR_CLIP)
        add(lens, "clip/far", max(100.0, camera.range))
        add(lens, "depth_camera/clip/near", NEAR_CLIP)
        add(lens, "depth_camera/clip/far", camera.range)
    return model


def _add_rollers(links: Mapping[str, Element], robot: RobotBody) -> None:
    """Friction along one direction only, which turns with the base and not with the wheel."""
    urdf, drive = robot.urdf, robot.spec.drive
    for wheel, grip in zip(drive.wheels, rollers_of(urdf, drive).grips, strict=True):
        for friction in links[urdf.joints[wheel].child].findall("collision/surface/friction/ode"):
            friction.remove(friction.findall("mu2")[0])
            add(friction, "mu2", 0)
            add(friction, "fdir1", (*grip, 0), **{"gz:expressed_in": urdf.root})


def add_link(
    model: Element,
    urdf: Urdf,
    name: str,
    mesh_file: Path,
    positions: Mapping[str, float],
    mask: int,
    on_floor: Array | None,
) -> Element:
    """`on_floor` is the 4x4 pose of a robot that rolls, whose wheels report no contacts."""
    element = add(model, "link", name=name)
    sdf.add_pose(element, urdf.link_pose(name, positions))
    inertia, solids, sensed = MASSLESS, [], []
    for link in urdf.links.values():
        carrier, frame = urdf.carrier(link.name)
        if carrier != name:
            continue
        inertia += link.inertia.moved(frame)
        for visual in link.visuals:
            if isinstance(visual, Mesh):
                sdf.add_visual(element, visual, frame)
            else:
                solids.append(replace(visual, pose=frame @ visual.pose))
        for shape in link.collisions:
            collision = sdf.add_collision(
                element, link.name, mask, Surface(link.friction, link.restitution)
            )
            sdf.add_shape(collision, shape, frame)
            if on_floor is not None and isinstance(shape, Solid):
                placed = replace(shape, pose=on_floor @ urdf.link_pose(link.name) @ shape.pose)
                if placed.bottom <= GROUND_CLEARANCE:
                    continue
            sensed.append(collision)
    if solids:
        write_obj(mesh_file, map(solid_triangles, solids))
        sdf.add_visual(element, Mesh(mesh_file, (1, 1, 1), np.eye(4), None), np.eye(4))
    sdf.add_inertia(element, inertia.made_solid())
    sdf.add_contact_sensor(element, sensed)
    return element


def add_joint(model: Element, urdf: Urdf, joint: Joint) -> Element:
    kind = "prismatic" if joint.kind == "prismatic" else "revolute"
    # In SDF, unlike URDF, a joint and a link may not share a name.
    element = add(model, "joint", name=joint_name(joint.name), type=kind)
    add(element, "parent", urdf.carrier(joint.parent)[0])
    add(element, "child", joint.child)
    add(element, "axis/xyz", joint.axis)
    limits = {"lower": joint.lower, "upper": joint.upper, "effort": joint.effort}
    for key, limit in limits.items():
        if math.isfinite(limit):
            add(element, f"axis/limit/{key}", limit)
    return element


def joint_name(urdf_name: str) -> str:
    return f"{urdf_name}#joint"
