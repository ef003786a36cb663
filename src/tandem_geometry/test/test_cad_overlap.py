"""Depths of overlap, against closed forms and against manifold3d's booleans."""

import math

import numpy as np
import pytest
from manifold3d import Manifold
from sample_solids import MM, any_pose, bar, moved, part_of, placed, pose_of, rod, solid_at
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

from tandem_geometry.cad.overlap import Body, depth, overlaps
from tandem_geometry.cad.part_file import read_part

PEG = rod(8, 0, 50, facets=256)
SOCKET = bar(25, 25, -12, 0) - rod(8.1, -9, 1, facets=256)
CUBE = bar(10, 10, 0, 10)
TILT = 0.02
# Of the peg in the socket, in millimetres. Tilted, its lower rim is in the wall.
POSES = {
    "apart": (pose_of((0, 0, 5)), 0),
    "in its play": (pose_of((0.04, 0, -5)), 0),
    "on the floor": (pose_of((0, 0, -9)), 0),
    "on the wall": (pose_of((0.05, 0, -9)), 0),
    "in the floor": (pose_of((0, 0, -9.007)), 0.007),
    "in the wall": (pose_of((0.08, 0, -5)), 0.03),
    "in both": (pose_of((0.07, 0, -9.01)), math.hypot(0.02, 0.01)),
    "tilted": (pose_of((0.09, 0, -4), (0, -TILT, 0)), 0.09 + 4 * math.cos(TILT) - 4.05),
    "on the rim": (pose_of((3, 0, -0.02)), 0.02),
}


def body_of(part):
    return Body(part.vertices, part.faces)


def depth_in_mm(one, pose, other):
    return depth(body_of(part_of(one)), pose, body_of(part_of(other)), np.eye(4)) / MM


@pytest.mark.parametrize("name", POSES)
def test_a_peg_in_its_hole_however_the_files_lie(name):
    pose, expected = POSES[name]
    own, other, world = (any_pose(np.random.default_rng(it)) for it in range(3))
    peg = body_of(moved(part_of(PEG), own)), world @ pose @ np.linalg.inv(own)
    socket = body_of(moved(part_of(SOCKET), other)), world @ np.linalg.inv(other)
    assert depth(*peg, *socket) / MM == pytest.approx(expected, abs=0.002)
    assert depth(*socket, *peg) / MM == pytest.approx(expected, abs=0.002)
    assert overlaps(*peg, *socket) == (expected > 0)
    assert overlaps(*peg, *socket, allowed=0.015 * MM) == (expected > 0.015)


def test_edges_that_cross_overlap_with_no_corner_inside():
    ridge = bar(10, 10, -50, 50).rotate((0, 0, 45)).rotate((90, 0, 0))
    pose = pose_of((7, -13, 10 * math.sqrt(2) - 0.04), (0, 0, 1.1))
    assert depth_in_mm(ridge, pose, ridge) == pytest.approx(0.04 / math.sqrt(2), abs=0.002)


def test_equal_faces_overlap_though_their_corners_lie_on_each_other():
    assert depth_in_mm(CUBE, pose_of((0, 0, 9.97)), CUBE) == pytest.approx(0.03, abs=0.002)


def test_a_body_within_another_overlaps_it():
    assert depth_in_mm(bar(2, 2, 4, 6), np.eye(4), CUBE) == pytest.approx(4, rel=0.01)
    assert depth_in_mm(CUBE, np.eye(4), CUBE) > 1


def test_a_needle_through_a_sheet_is_as_deep_as_the_thicker_allows():
    needle, sheet = rod(0.1, -20, 20), bar(50, 50, 0, 1)
    assert depth_in_mm(needle, pose_of((3, 4, 0), (0.3, 0, 0)), sheet) == pytest.approx(
        0.5, rel=0.01
    )


def deepest_in_convex(part, other):
    """One linear program for each triangle of the part."""
    planes, best = ConvexHull(other / MM).equations, 0.0
    for corners in part / MM:
        bounds = np.c_[planes[:, :3] @ corners.T, np.ones(len(planes))]
        limits = [(0, 1)] * 3 + [(None, None)]
        found = linprog((0, 0, 0, -1), bounds, -planes[:, 3], [(1, 1, 1, 0)], [1], limits)
        best = max(best, -found.fun)
    return best


@pytest.mark.parametrize("seed", range(8))
def test_random_convex_bodies_agree_with_linear_programs(seed):
    rng = np.random.default_rng(seed)
    solids = [Manifold.hull_points(rng.normal(size=(7, 3)) * (12, 4, 2)) for _ in range(2)]
    pose, away = any_pose(rng), rng.normal(size=3)
    pose[:3, 3] = 0
    while (solid_at(solids[0], pose) ^ solids[1]).volume() > 0.01:
        pose[:3, 3] += 0.05 * MM * away / np.linalg.norm(away)
    one, other = (part_of(it) for it in solids)
    corners = placed(pose, one.vertices)
    expected = max(
        deepest_in_convex(corners[one.faces], other.vertices),
        deepest_in_convex(other.vertices[other.faces], corners),
    )
    assert depth_in_mm(solids[0], pose, solids[1]) == pytest.approx(expected, abs=0.002)


def test_seams_in_a_factory_hole_do_no_harm(shared_data):
    peg = read_part(shared_data / "cad" / "factory_rectangular_peg_12mm_loose_subdiv_3x.stl")
    hole = read_part(shared_data / "cad" / "factory_rectangular_hole_12mm_subdiv_3x.stl")
    bodies = body_of(peg), body_of(hole)
    for shift in np.linspace(-0.2, 0.2, 21):
        found = depth(bodies[0], pose_of((shift, 0, 1)), bodies[1], np.eye(4)) / MM
        assert found == pytest.approx(max(0, abs(shift) - 0.221 / 2), abs=0.002)
