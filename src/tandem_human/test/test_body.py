"""The skeleton's kinematics, and the surfaces and capsules that hang on it."""

import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tandem_core.scenario.person import Person
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose, upright
from tandem_human.body.segments import body_segments
from tandem_human.portrait import draw, posed_surfaces

seeds = st.integers(0, 2**32 - 1)


def mesh_of(surface):
    return trimesh.load(surface.mesh, force="mesh")


@given(seeds)
def test_quaternions_agree_with_scipy(seed):
    first, second = (Rotation.random(5, rng=seed + offset) for offset in (0, 1))
    product = quaternions.multiply(first.as_quat(), second.as_quat())
    assert quaternions.matrices(product) == pytest.approx((first * second).as_matrix())
    angles = quaternions.angle_between(first.as_quat(), second.as_quat())
    assert angles == pytest.approx((first.inv() * second).magnitude())


@given(seeds)
def test_joints_lie_where_a_chain_of_transforms_puts_them(seed):
    turns = Rotation.random(16, rng=seed)
    joints = BodyPose(np.array([1.0, 2.0, 3.0]), turns.as_quat(), 1.1).joints()
    assert joints[0] == pytest.approx([1, 2, 3])
    for index, bone in enumerate(skeleton.BONES[1:], start=1):
        parent = skeleton.SEGMENTS.index(bone.parent)
        step = 1.1 * turns[parent].apply(np.array(bone.offset, dtype=float))
        assert joints[index] == pytest.approx(joints[parent] + step)


@pytest.mark.parametrize("height", [0.9, 1.66, 2.3])
def test_a_body_is_as_tall_and_heavy_as_it_should_be(height):
    segments = body_segments(Person(height=height))
    painted = posed_surfaces(segments, upright(height / 1.7).rows())
    heights = np.concatenate([mesh.vertices[:, 2] for mesh, _ in painted])
    assert heights.min() == pytest.approx(0, abs=0.002)
    assert heights.max() == pytest.approx(height, rel=0.01)
    assert 22 < sum(segment.mass for segment in segments) / height**2 < 25


def test_surfaces_are_closed_face_outwards_and_are_cheap_to_render():
    head = rest = 0
    for segment in body_segments(Person()):
        for surface in segment.surfaces:
            mesh = mesh_of(surface)
            head += len(mesh.faces) * (segment.name == "skull")
            rest += len(mesh.faces) * (segment.name != "skull")
            if not surface.mesh.stem.endswith(("eye_white", "eye_dark", "lips")):
                assert mesh.is_watertight and mesh.volume > 0, surface.mesh.name
    assert 0 < head <= 4000 and 0 < rest <= 4000


def test_capsules_fit_the_surfaces():
    segments, balls = body_segments(Person()), upright().balls()
    points = np.vstack([mesh.vertices for mesh, _ in posed_surfaces(segments, upright().rows())])
    axes = np.linspace(balls[::2], balls[1::2], 30)
    outside = np.linalg.norm(points[:, None, None] - axes, axis=-1) - skeleton.BALL_RADII[::2]
    outside = outside.min((1, 2))
    assert np.abs(outside).mean() < 0.015
    assert outside.max() < 0.055


@pytest.mark.parametrize("skin", ["#dfa88c", "#8d5a3c"])
def test_the_haar_cascade_finds_the_face_from_the_front_only(skin):
    folder = Path(sys.prefix) / "share/opencv4/haarcascades"
    cascade = cv2.CascadeClassifier(str(folder / "haarcascade_frontalface_alt2.xml"))
    skull = body_segments(Person(looks={"skin": skin}))[skeleton.SKULL]
    painted = posed_surfaces([skull], upright().rows()[[skeleton.SKULL]])

    def faces(azimuth):
        picture = draw(painted, np.array([0, 0, 1.55]), (240, 240), 500, azimuth).reduce(2)
        return len(cascade.detectMultiScale(np.array(picture.convert("L")), 1.1, 3))

    assert [faces(0), faces(0.3), faces(np.pi)] == [1, 1, 0]
