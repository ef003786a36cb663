"""The elements of SDF that worlds and robots share."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from tandem_core.frames import Array, pose_row_of
from tandem_core.materials import Surface
from tandem_geometry.inertia import Inertia
from tandem_geometry.solids import Solid
from tandem_geometry.urdf import Mesh
from tandem_sim.gazebo.meshes import linear_rgb

# Two things collide if their masks share a bit. People and machines are driven along paths that
# already respect floor, walls and fixed furniture, so they collide only with what can yield.
# Each has a bit of their own: two driven bodies in contact would stall the solver.
FIXED, LOOSE = 0x0001, 0xFFFF
DRIVEN_BITS = tuple(1 << bit for bit in range(1, 16))

CONTACT_TOPIC = "/contacts"
# Gazebo answers each empty message on the first with one on the second.
CALL_TOPIC, ECHO_TOPIC = "/call", "/echo"
# Stands between the names of a link and of its arm.
OF_ARM = "#link#"


def add(parent: Element, path: str, value: object = None, **attributes: str) -> Element:
    """Append nested elements such as "box/size", and return the innermost.

    Outer ones that exist are reused. Numbers and sequences of them become its text.
    """
    *outer, tag = path.split("/")
    for name in outer:
        found = parent.find(name)
        parent = SubElement(parent, name) if found is None else found
    element = SubElement(parent, tag, attributes)
    if isinstance(value, bool):
        element.text = str(value).lower()
    elif isinstance(value, Iterable) and not isinstance(value, str):
        element.text = " ".join(f"{number:.9g}" for number in value)
    elif value is not None:
        element.text = str(value)
    return element


def add_pose(parent: Element, pose: Array) -> Element:
    """From a 4x4 transform or a pose row."""
    if pose.ndim == 2:
        pose = pose_row_of(pose)
    return add(parent, "pose", pose, rotation_format="quat_xyzw")


def add_period(sensor: Element, seconds: float) -> None:
    # Gazebo cuts a period down to whole milliseconds, so it must not fall just short of one.
    add(sensor, "update_rate", 1 / (seconds + 1e-10))


def add_inertia(link: Element, inertia: Inertia) -> None:
    add(link, "inertial/mass", inertia.mass)
    add(link, "inertial/pose", [*inertia.center, 0, 0, 0])
    for row, column in zip(*np.triu_indices(3), strict=True):
        name = f"inertial/inertia/i{'xyz'[row]}{'xyz'[column]}"
        add(link, name, float(inertia.tensor[row, column]))


def add_shape(parent: Element, shape: Solid | Mesh, frame: Array) -> None:
    """Fill a visual or a collision with a shape whose own frame has the 4x4 pose `frame`."""
    add_pose(parent, frame @ shape.pose)
    if isinstance(shape, Mesh):
        add(parent, "geometry/mesh/uri", str(shape.file))
        add(parent, "geometry/mesh/scale", shape.scale)
    elif shape.kind == "box":
        add(parent, "geometry/box/size", shape.size)
    elif shape.kind == "cylinder":
        add(parent, "geometry/cylinder/radius", max(shape.size[:2]) / 2)
        add(parent, "geometry/cylinder/length", shape.size[2])
    elif len(set(shape.size)) == 1:
        add(parent, "geometry/sphere/radius", shape.size[0] / 2)
    else:
        add(parent, "geometry/ellipsoid/radii", np.array(shape.size) / 2)


def add_visual(link: Element, mesh: Mesh, frame: Array) -> Element:
    visual = add(link, "visual", name=f"visual{len(link.findall('visual'))}")
    add_shape(visual, mesh, frame)
    add(visual, "cast_shadows", False)
    if mesh.color is not None:
        add(visual, "material/diffuse", f"{linear_rgb(mesh.color)} 1")
        add(visual, "material/specular", "0 0 0 1")
    return visual


def add_collision(link: Element, part: str, mask: int, surface: Surface) -> Element:
    """An empty collision, named so that `touched_part` gives `part` back."""
    collision = add(link, "collision", name=f"{part}#{len(link.findall('collision'))}")
    add(collision, "surface/contact/collide_bitmask", mask)
    add(collision, "surface/friction/ode/mu", surface.friction)
    add(collision, "surface/friction/ode/mu2", surface.friction)
    if surface.restitution:
        add(collision, "surface/bounce/restitution_coefficient", surface.restitution)
    return collision


def touched_part(scoped_name: str) -> str:
    """`model/part` from Gazebo's `model::link::collision`. An arm counts as a model."""
    model, *_, link, collision = scoped_name.split("::")
    part, numbered, _ = collision.rpartition("#")
    return f"{link.partition(OF_ARM)[2] or model}/{part if numbered else link}"


def add_contact_sensor(link: Element, collisions: Sequence[Element]) -> None:
    if not collisions:
        return
    contact = add(add(link, "sensor", name="touch", type="contact"), "contact")
    add(contact, "topic", CONTACT_TOPIC)
    for collision in collisions:
        add(contact, "collision", collision.get("name"))
