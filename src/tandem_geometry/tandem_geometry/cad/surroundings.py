"""What stands still round an assembly, as meshes: the floor, the walls and the furniture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, moved_by, transform
from tandem_core.scenario.assembly import Piece
from tandem_core.scenario.world import World
from tandem_geometry.cad.pieces import built_from
from tandem_geometry.solids import Solid, furniture_solids, part_anchor, wall_solids

_FLOOR = Solid("box", (10_000.0, 10_000.0, 1.0), transform((0, 0, -0.5)))


@dataclass(frozen=True)
class Surrounding:
    vertices: Array
    faces: Array
    pose: Array


def surroundings(world: World) -> dict[str, Surrounding]:
    """By name. The floor is the first."""
    groups = {"floor": [_FLOOR], "walls": wall_solids(world), **furniture_solids(world)}
    return {
        name: _joined(hard, part_anchor(world, name)[1] if name in world.objects else np.eye(4))
        for name, solids in groups.items()
        if (hard := [solid for solid in solids if solid.solid])
    }


def _joined(solids: Sequence[Solid], pose: Array) -> Surrounding:
    vertices, faces, count = [], [], 0
    for solid in solids:
        unit = built_from((Piece.model_validate({"kind": solid.kind, "size": (1, 1, 1)}),))
        vertices.append(moved_by(solid.pose, unit.vertices * solid.size))
        faces.append(unit.faces + count)
        count += len(unit.vertices)
    return Surrounding(np.concatenate(vertices), np.concatenate(faces), pose)
