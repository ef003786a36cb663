"""A scene as an SDF world."""

import re
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, tostring

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.materials import FLOOR, FLOOR_FRICTION, OBJECT_FRICTION, Materials, Surface
from tandem_geometry.figure import Capsule, Figure
from tandem_geometry.urdf import Mesh
from tandem_sim.gazebo import sdf
from tandem_sim.gazebo.arm_sdf import add_arm, mount_arm, with_surfaces
from tandem_sim.gazebo.meshes import floor_triangles, solid_triangles, write_obj
from tandem_sim.gazebo.parts_sdf import add_parts
from tandem_sim.gazebo.robot_sdf import add_robot, joint_name
from tandem_sim.gazebo.sdf import add
from tandem_sim.lighting import AMBIENT, Light
from tandem_sim.physics import BELT_JOINT
from tandem_sim.scene import Body, Floor, Scene, segment_inertia

WORLD = "tandem"
GROUND_COLOR = "#b4b8b6"
GROUND_MARGIN = 30.0
_MESH_FILE = re.compile("<uri>[^<]*</uri>")


@dataclass(frozen=True)
class WorldFiles:
    """The file at `path` holds the floor, and the first robot of a world that has sensors or arms.

    `models` has the SDF of all others, in the order in which to add them: whatever bears a thing
    comes before it. A world with neither, and no assembly, begins with its `fixed` models, and can
    be used again for any other that has the same `fixed_text`.
    """

    path: Path
    models: dict[str, str]
    fixed: list[str]
    fixed_text: str


def write_world(scene: Scene, folder: Path) -> WorldFiles:
    """Write the world and its meshes into `folder`."""
    renders = any(robot.spec.renders for robot in scene.robots)
    is_plain = not (renders or scene.arms or scene.parts)
    root = Element("sdf", version="1.11")
    world = add(root, "world", name=WORLD)
    physics = add(world, "physics", name="physics", type="dart")
    add(physics, "max_step_size", scene.step)
    add(physics, "real_time_factor", 0)
    _add_system(world, "physics", "Physics")
    _add_system(world, "user-commands", "UserCommands")
    _add_system(world, "contact", "Contact")
    echo = _add_system(world, "triggered-publisher", "TriggeredPublisher")
    add(echo, "input", type="gz.msgs.Empty", topic=sdf.CALL_TOPIC)
    add(echo, "output", type="gz.msgs.Empty", topic=sdf.ECHO_TOPIC)
    if renders:
        add(_add_system(world, "sensors", "Sensors"), "render_engine", "ogre2")
    if scene.arms:
        _add_system(world, "forcetorque", "ForceTorque")
    _add_lights(world, scene)
    _add_floor(world, scene, folder / "floor.obj")
    later = Element("models")
    tick = scene.step * scene.steps_per_tick
    for index, robot in enumerate(scene.robots):
        model = add_robot(later if index or is_plain else world, scene, index, folder)
        for arm in (arm for arm in scene.arms if arm.spec.attach_to == robot.name):
            mount_arm(
                model,
                robot.urdf.root,
                with_surfaces(arm, scene.materials),
                folder / f"robot{index}_arm",
                tick,
            )
    bodies = sorted(scene.bodies, key=lambda body: (body.inertia is not None, body.pose[2, 3]))
    machine_masks = cycle(reversed(sdf.DRIVEN_BITS))
    root_mask = next(machine_masks)
    for index, body in enumerate(bodies):
        mask = sdf.FIXED if body.inertia is None else sdf.LOOSE
        is_driven = body.timetable is not None or body.belt_speed is not None
        mask = next(machine_masks) if is_driven else mask
        _add_body(later, body, folder / f"body{index}.obj", mask, scene.materials)
    add_parts(later, scene.parts, folder)
    for figure, mask in zip(scene.figures, cycle(sdf.DRIVEN_BITS)):
        _add_figure(later, figure, mask)
    for index, arm in enumerate(scene.arms):
        if arm.spec.attach_to is None:
            add_arm(
                later, with_surfaces(arm, scene.materials), root_mask, folder / f"arm{index}", tick
            )
    path = folder / "world.sdf"
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
    texts = {
        model.attrib["name"]: f'<sdf version="1.11">{tostring(model, "unicode")}</sdf>'
        for model in later
    }
    if not is_plain:
        return WorldFiles(path, texts, [], "")
    fixed = {it.attrib["name"]: texts[it.attrib["name"]] for it in later if _is_static(it)}
    # Meshes are only for the eye, and no eye is in this world.
    fixed_text = _MESH_FILE.sub("", tostring(root, "unicode") + "".join(fixed.values()))
    return WorldFiles(path, fixed | texts, list(fixed), fixed_text)


def _is_static(model: Element) -> bool:
    return model.findtext("static") == "true"


def body_description(body: Body, mesh_file: Path, materials: Materials) -> str:
    """The SDF of a fixed or loose body that joins a running world."""
    root = Element("sdf", version="1.11")
    _add_body(root, body, mesh_file, sdf.FIXED if body.inertia is None else sdf.LOOSE, materials)
    return tostring(root, "unicode")


def light_name(light: Light) -> str:
    """Gazebo's name for a light, which no model can have."""
    return f"light#{light.name}"


def _add_system(world: Element, library: str, name: str) -> Element:
    return add(
        world, "plugin", filename=f"gz-sim-{library}-system", name=f"gz::sim::systems::{name}"
    )


def _add_lights(world: Element, scene: Scene) -> None:
    add(world, "scene/ambient", (AMBIENT, AMBIENT, AMBIENT, 1))
    add(world, "scene/background", (0.2, 0.2, 0.2, 1))
    add(world, "scene/shadows", False)
    for light in scene.lights:
        element = add(world, "light", name=light_name(light), type="directional")
        add(element, "cast_shadows", False)
        add(element, "direction", light.direction)
        add(element, "diffuse", (*light.color, 1))
        add(element, "specular", (0, 0, 0, 1))


def _add_floor(world: Element, scene: Scene, mesh_file: Path) -> None:
    model = add(world, "model", name="floor")
    add(model, "static", True)
    link = add(model, "link", name="body")
    surface = scene.materials.surface(FLOOR, FLOOR_FRICTION)
    add(sdf.add_collision(link, "body", sdf.FIXED, surface), "geometry/plane/normal", (0, 0, 1))
    places = [np.zeros(2), *(robot.pose[:2, 3] for robot in scene.robots)]
    places += [
        (body.pose @ solid.pose)[:2, 3] for body in scene.bodies for solid in body.parts["body"]
    ]
    (x0, y0), (x1, y1) = np.min(places, 0) - GROUND_MARGIN, np.max(places, 0) + GROUND_MARGIN
    ground = Floor(np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]), GROUND_COLOR)
    pieces = [floor_triangles(floor, 0.0) for floor in scene.floors]
    write_obj(mesh_file, [*pieces, floor_triangles(ground, -0.002)])
    sdf.add_visual(link, Mesh(mesh_file, (1, 1, 1), np.eye(4), None), np.eye(4))


def _add_body(world: Element, body: Body, mesh_file: Path, mask: int, materials: Materials) -> None:
    model = add(world, "model", name=body.name)
    sdf.add_pose(model, body.pose)
    add(model, "static", mask == sdf.FIXED)
    link = add(model, "link", name="body")
    if body.inertia is not None:
        sdf.add_inertia(link, body.inertia)
    elif mask != sdf.FIXED:
        sdf.add_inertia(link, body.as_machine())
        add(link, "gravity", False)
    if body.belt_speed is not None:
        joint = add(model, "joint", name=joint_name(BELT_JOINT), type="prismatic")
        add(joint, "parent", "world")
        add(joint, "child", "body")
        add(joint, "axis/xyz", (1, 0, 0))
    for part, solids in body.parts.items():
        surface = materials.surface(body.owner_of(part), OBJECT_FRICTION)
        for solid in solids:
            if solid.solid:
                sdf.add_shape(sdf.add_collision(link, part, mask, surface), solid, np.eye(4))
    if body.timetable is not None or body.is_watched:
        sdf.add_contact_sensor(link, link.findall("collision"))
    write_obj(mesh_file, (solid_triangles(s) for solids in body.parts.values() for s in solids))
    sdf.add_visual(link, Mesh(mesh_file, (1, 1, 1), np.eye(4), None), np.eye(4))


def _add_figure(world: Element, figure: Figure, mask: int) -> None:
    """Unjointed, weightless links: driven by velocity they push things, which static ones don't."""
    model = add(world, "model", name=figure.name)
    for segment, pose in zip(figure.segments, figure.start_poses, strict=True):
        link = add(model, "link", name=segment.name)
        sdf.add_pose(link, pose)
        add(link, "gravity", False)
        sdf.add_inertia(link, segment_inertia(segment))
        for surface in segment.surfaces:
            sdf.add_visual(link, Mesh(surface.mesh, (1, 1, 1), np.eye(4), surface.color), np.eye(4))
        collisions = [
            _add_capsule(link, segment.name, capsule, mask) for capsule in segment.capsules
        ]
        sdf.add_contact_sensor(link, collisions)


def _add_capsule(link: Element, part: str, capsule: Capsule, mask: int) -> Element:
    collision = sdf.add_collision(link, part, mask, Surface(OBJECT_FRICTION))
    start, end = np.array(capsule.start), np.array(capsule.end)
    length = float(np.linalg.norm(end - start))
    if length < 1e-6:
        add(collision, "pose", (*start, 0, 0, 0))
        add(collision, "geometry/sphere/radius", capsule.radius)
        return collision
    turn = Rotation.align_vectors([end - start], [(0, 0, 1)])[0]
    sdf.add_pose(collision, np.concatenate([(start + end) / 2, turn.as_quat()]))
    add(collision, "geometry/capsule/radius", capsule.radius)
    add(collision, "geometry/capsule/length", length)
    return collision
