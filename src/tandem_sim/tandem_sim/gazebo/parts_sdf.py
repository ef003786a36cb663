"""An assembly's parts as SDF."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from tandem_core.materials import Surface
from tandem_core.scenario.assembly import ASSEMBLY
from tandem_geometry.cad.layout import Item
from tandem_geometry.cad.simplify import COARSE, simplified
from tandem_geometry.inertia import Inertia
from tandem_geometry.urdf import Mesh
from tandem_sim.gazebo import sdf
from tandem_sim.gazebo.meshes import Triangles, write_obj
from tandem_sim.gazebo.sdf import add

_MILLIMETRE = 0.001


def add_parts(world: Element, parts: Sequence[Item], folder: Path) -> None:
    """A fixed part is a model. The others are weightless links of one, which pass through each
    other and through what is fixed, as those contacts are the assembly's own.
    """
    mirror: Element | None = None
    for index, part in enumerate(parts):
        if part.fixed:
            model = add(world, "model", name=part.name)
            add(model, "static", True)
            link, mask = add(model, "link", name="body"), sdf.FIXED
            sdf.add_pose(model, part.start @ part.at_center)
        else:
            mirror = add(world, "model", name=ASSEMBLY) if mirror is None else mirror
            link, mask = add(mirror, "link", name=part.name), sdf.LOOSE & ~sdf.FIXED
            sdf.add_pose(link, part.start @ part.at_center)
            add(link, "gravity", False)
            tensor = part.mass * part.shape.inertia.tensor
            sdf.add_inertia(link, Inertia(part.mass, np.zeros(3), tensor).made_solid())
        file = write_obj(folder / f"part{index}.obj", [_triangles(part)])
        mesh = Mesh(file, (_MILLIMETRE,) * 3, np.eye(4), None)
        surface = Surface(part.substance.friction)
        sdf.add_shape(sdf.add_collision(link, link.attrib["name"], mask, surface), mesh, np.eye(4))
        sdf.add_visual(link, mesh, np.eye(4))


def _triangles(part: Item) -> Triangles:
    """In millimetres, about its centre of mass."""
    vertices, faces = simplified(part.shape.vertices, part.shape.faces, COARSE)
    corners = (vertices[faces] - part.shape.inertia.center) / _MILLIMETRE
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    return Triangles(corners, np.repeat(normals[:, None], 3, axis=1), part.substance.color)
