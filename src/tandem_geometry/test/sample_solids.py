"""Parts for tests, built in millimetres with manifold3d."""

from dataclasses import replace

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold
from scipy.spatial.transform import Rotation
from trimesh.triangles import mass_properties

from tandem_geometry.cad.part_file import CadPart
from tandem_geometry.inertia import Inertia

MM = 0.001
LETTERS = {
    "I": [(0, 0), (10, 0), (10, 40), (0, 40)],
    "L": [(0, 0), (30, 0), (30, 10), (10, 10), (10, 40), (0, 40)],
    "T": [(10, 0), (20, 0), (20, 30), (30, 30), (30, 40), (0, 40), (0, 30), (10, 30)],
}


def rod(diameter, low, high, at=(0, 0), top=None, facets=64):
    top = diameter if top is None else top
    return Manifold.cylinder(high - low, diameter / 2, top / 2, facets).translate((*at, low))


def bar(x, y, low, high, at=(0, 0)):
    return Manifold.cube((x, y, high - low)).translate((at[0] - x / 2, at[1] - y / 2, low))


def prism(corners, low, high, grown=0.0):
    section = CrossSection([corners]).offset(grown, JoinType.Miter)
    return section.extrude(high - low).translate((0, 0, low))


def part_of(solid):
    mesh = solid.to_mesh64()
    vertices, faces = MM * np.array(mesh.vert_properties)[:, :3], np.array(mesh.tri_verts, int)
    mass = mass_properties(vertices[faces])
    inertia = Inertia(1.0, mass.center_mass, mass.inertia / mass.volume)
    return CadPart(vertices, faces, len(faces), True, "mm", "declared", mass.volume, inertia, [])


def pose_of(millimetres=(0, 0, 0), turn=(0, 0, 0)):
    """`turn` is a rotation vector."""
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = Rotation.from_rotvec(turn).as_matrix(), MM * np.array(millimetres)
    return pose


def any_pose(rng):
    return pose_of(rng.uniform(-80, 80, 3), Rotation.random(rng=rng).as_rotvec())


def placed(pose, points):
    return points @ pose[:3, :3].T + pose[:3, 3]


def moved(part, pose):
    """As if it were saved there in an STL file, with single precision."""
    vertices = placed(pose, part.vertices).astype(np.float32).astype(float)
    return replace(part, vertices=vertices, inertia=part.inertia.moved(pose))


def solid_at(solid, pose):
    return solid.transform(np.c_[pose[:3, :3], pose[:3, 3] / MM])
