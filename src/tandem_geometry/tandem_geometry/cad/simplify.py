"""Takes out the triangles that a surface does not need."""

import numpy as np

from tandem_core.frames import Array

# Metres by which a surface may change where it is only seen, or met by robots and people.
COARSE = 5e-5


def simplified(vertices: Array, faces: Array, tolerance: float) -> tuple[Array, Array]:
    """A mesh that is not closed edge to edge stays as it is."""
    from manifold3d import Manifold, ManifoldError, Mesh64

    try:
        solid = Manifold(Mesh64(np.ascontiguousarray(1000 * vertices), faces.astype(np.uint64)))
        simple = solid.simplify(1000 * tolerance)
    except ManifoldError:
        return vertices, faces
    if simple.is_empty():
        return vertices, faces
    mesh = simple.to_mesh64()
    return np.array(mesh.vert_properties[:, :3]) / 1000, np.array(mesh.tri_verts, dtype=int)
