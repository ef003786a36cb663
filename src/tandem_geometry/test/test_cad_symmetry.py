"""Symmetries of shapes whose groups are known."""

import math

import numpy as np
import pytest
from manifold3d import Manifold
from sample_solids import LETTERS, any_pose, bar, moved, part_of, placed, pose_of, prism, rod
from scipy.spatial.transform import Rotation

from tandem_geometry.cad.symmetry import symmetry_of

SHAFT = rod(8, 0, 30)
TEETH = [bar(3, 1, 0, 5, at=(10, 0)).rotate((0, 0, 360 * it / 23)) for it in range(23)]
# The shape, whether it spins, and the count of its other turns.
SHAPES = {
    "shaft": (SHAFT, True, 2),
    "coarse shaft": (rod(8, 0, 30, facets=17), True, 2),
    "shaft of even inertia": (rod(8, 0, 4 * math.sqrt(3)), True, 2),
    "washer": (rod(20, 0, 2) - rod(8, -1, 3, facets=32), True, 2),
    "nail": (rod(3, 0, 30) + rod(6, 30, 31), True, 1),
    "shaft with one chamfer": (rod(7, -0.5, 0, top=8) + SHAFT, True, 1),
    "D": (SHAFT - bar(4, 9, -1, 31, at=(5.8, 0)), False, 2),
    "short keyway": (SHAFT - bar(2, 2, -1, 4, at=(4, 0)), False, 1),
    "hexagon": (rod(8, 0, 30, facets=6), False, 12),
    "hex bolt": (SHAFT + rod(14, 30, 35, facets=6), False, 6),
    "gear": (sum(TEETH, rod(20, 0, 5)), False, 46),
    "box": (bar(10, 10.2, 0, 30), False, 4),
    "square bar": (bar(10, 10, 0, 30), False, 8),
    "cube": (bar(10, 10, 0, 10), False, 24),
    "tetrahedron": (Manifold.tetrahedron(), False, 12),
    "L": (prism(LETTERS["L"], 0, 10), False, 1),
    "T": (prism(LETTERS["T"], 0, 10), False, 2),
}


def angle_between(one, other):
    return Rotation.from_matrix(one[:3, :3].T @ other[:3, :3]).magnitude()


@pytest.mark.parametrize("name", SHAPES)
def test_the_group_is_found_however_the_file_lies(name):
    solid, spins, count = SHAPES[name]
    for pose in (np.eye(4), any_pose(np.random.default_rng(len(name)))):
        symmetry = symmetry_of(moved(part_of(solid), pose))
        assert (symmetry.axis is not None, len(symmetry.turns)) == (spins, count)
        assert not symmetry.is_sphere


@pytest.mark.parametrize(
    ("name", "same"),
    [
        ("shaft", pose_of((0, 0, 30), (math.pi, 0, 0)) @ pose_of(turn=(0, 0, 0.7))),
        ("nail", pose_of(turn=(0, 0, -2.5))),
        ("hex bolt", pose_of(turn=(0, 0, math.tau / 3))),
        ("cube", pose_of((-5, 0, 5), (0, math.pi / 2, 0))),
    ],
)
def test_the_nearest_pose_undoes_a_symmetry_and_keeps_the_rest(name, same):
    rng = np.random.default_rng(3)
    own, target = any_pose(rng), any_pose(rng)
    symmetry, back = symmetry_of(moved(part_of(SHAPES[name][0]), own)), np.linalg.inv(own)
    pose = target @ same @ pose_of((1, 2, 3), (0.1, -0.2, 0)) @ back
    assert symmetry.nearest(pose, target @ back) == pytest.approx(target @ same @ back, abs=1e-5)


def test_a_ball_is_right_in_any_turn():
    ball = part_of(Manifold.sphere(5, 32).translate((7, 0, 0)))
    rng, centre = np.random.default_rng(4), np.array([0.007, 0, 0])
    pose, target = any_pose(rng), any_pose(rng)
    nearest = symmetry_of(ball).nearest(pose, target)
    assert angle_between(nearest, pose) == pytest.approx(0, abs=1e-9)
    assert placed(nearest, centre) == pytest.approx(placed(target, centre))
