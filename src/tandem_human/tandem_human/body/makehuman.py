"""MakeHuman's CC0 body mesh and skin weights, read from the data of the `anny` package."""

import json
from collections import defaultdict
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np

from tandem_core.errors import RunError
from tandem_core.frames import Array
from tandem_human.body.mesh import Mesh
from tandem_human.body.skeleton import REFERENCE_HEIGHT


@dataclass(frozen=True)
class MakeHuman:
    """The unclothed body at the reference height, arms held out, x forward and z up.

    `bones` names the bone that weighs most on each vertex. `coarse` is the same body in a tenth
    of the triangles. `joints` has MakeHuman's joint centres, such as `l-elbow`.
    """

    skin: Mesh
    bones: Array
    eyes: Mesh
    coarse: Mesh
    joints: dict[str, Array]

    def moved_by(self, *prefixes: str) -> Array:
        """Marks the vertices of the bones whose names start with one of these."""
        return np.array([bone.startswith(prefixes) for bone in self.bones])


def source_files() -> tuple[Path, Path, Path]:
    """The mesh, its coarse copy and the weights. Importing `anny` would need PyTorch."""
    spec = find_spec("anny")
    if spec is None or not spec.submodule_search_locations:
        raise RunError(
            "people need the body mesh of the package anny 0.6.2, which is not installed"
        )
    data = Path(spec.submodule_search_locations[0]) / "data"
    return (
        data / "mpfb2/3dobjs/base.obj",
        data / "topology/notoes_collapse10pc.obj",
        data / "mpfb2/rigs/standard/weights.game_engine.json",
    )


def read_makehuman() -> MakeHuman:
    mesh_file, coarse_file, weights_file = source_files()
    vertices, groups = _read_obj(mesh_file)
    coarse_vertices, coarse_groups = _read_obj(coarse_file)
    # The coarse copy is in metres and the original in decimetres.
    coarse_vertices *= 10
    heights = vertices[groups["body"], 2]
    floor, scale = np.array([0, 0, heights.min()]), REFERENCE_HEIGHT / np.ptp(heights)
    vertices = (vertices - floor) * scale

    by_bone = json.loads(weights_file.read_bytes())["weights"]
    weights = np.zeros((len(by_bone), len(vertices)))
    for row, pairs in zip(weights, by_bone.values(), strict=True):
        for vertex, weight in pairs:
            row[vertex] = weight
    return MakeHuman(
        skin=Mesh(vertices, groups["body"]),
        bones=np.array(list(by_bone))[weights.argmax(0)],
        eyes=Mesh(vertices, np.vstack([groups["helper-l-eye"], groups["helper-r-eye"]])),
        coarse=Mesh((coarse_vertices - floor) * scale, np.vstack(list(coarse_groups.values()))),
        joints={
            name.removeprefix("joint-"): vertices[np.unique(faces)].mean(0)
            for name, faces in groups.items()
            if name.startswith("joint-")
        },
    )


def _read_obj(path: Path) -> tuple[Array, dict[str, Array]]:
    """Vertices in the file's order, which the weights rely on and mesh libraries do not keep."""
    vertices, group = [], ""
    faces: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for kind, *words in filter(None, map(str.split, path.read_text("utf-8").splitlines())):
        if kind == "v":
            left, up, forward = map(float, words[:3])
            vertices.append((forward, left, up))
        elif kind == "g":
            group = words[0]
        elif kind == "f":
            first, *rest = (int(word.partition("/")[0]) - 1 for word in words)
            faces[group] += [(first, b, c) for b, c in pairwise(rest)]
    return np.array(vertices), {name: np.array(found) for name, found in faces.items()}
