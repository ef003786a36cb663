"""Kinematics, dynamics and distances of arms, against finite differences and plain geometry."""

import numpy as np
import pytest
import sample_arms
from hypothesis import example, given
from hypothesis import strategies as st
from sample_arms import ODD_ARM, from_catalogue, surface_points
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from tandem_core.frames import transform
from tandem_geometry.arms import distance_field, dynamics, kinematics
from tandem_geometry.arms.sphere_cover import cover
from tandem_geometry.solids import Solid

seeds = st.integers(0, 2**32)
STEP = 1e-6


@pytest.fixture(scope="module", params=["odd", "panda", "ur10"])
def arm(request, tmp_path_factory):
    if request.param == "odd":
        return sample_arms.installed(tmp_path_factory.mktemp("odd"), ODD_ARM)
    return from_catalogue(request.param)


def posture(arm, seed):
    return np.random.default_rng(seed).uniform(*arm.chain.spans())


def link_pose(arm, link, positions):
    joints = arm.urdf.with_mimics(arm.start | dict(zip(arm.chain.joints, positions, strict=True)))
    return arm.spec.pose.matrix() @ arm.urdf.link_pose(link, joints)


def twist(arm, link, positions, speeds, point=(0, 0, 0)):
    before, after = (
        link_pose(arm, link, positions + sign * STEP * speeds) @ transform(point)
        for sign in (-1, 1)
    )
    turn = Rotation.from_matrix(after[:3, :3] @ before[:3, :3].T).as_rotvec()
    return np.r_[after[:3, 3] - before[:3, 3], turn] / (2 * STEP)


@given(seed=seeds)
def test_the_tip_and_its_jacobian_match_finite_differences(arm, seed):
    positions, chain = posture(arm, seed), arm.chain
    frames, jacobian = chain.frames(chain.rest), np.empty((6, len(positions)))
    kinematics.place_tip(chain.bodies, positions, frames, jacobian)
    columns = [twist(arm, arm.tip, positions, unit) for unit in np.eye(len(positions))]
    assert frames[-1] == pytest.approx(link_pose(arm, arm.tip, positions), abs=1e-9)
    assert jacobian == pytest.approx(np.transpose(columns), abs=1e-6)
    assert np.linalg.norm(frames[-1, :3, 3] - chain.base) <= chain.reach


@pytest.mark.parametrize("seed", range(3))
def test_the_efforts_are_those_of_lagranges_equations(arm, seed):
    chain, positions = arm.chain, posture(arm, seed)
    speeds, rates = np.random.default_rng(seed).normal(0, 1, (2, len(positions)))
    parts = {link: arm.urdf.merged(link).inertia.made_solid() for link in chain.links[1:-1]}

    def mass(at):
        return dynamics.mass_matrix(chain.bodies, chain.frames(at), len(at))

    def lagrangian(at):
        heights = sum(
            it.mass * (link_pose(arm, link, at) @ [*it.center, 1])[2] for link, it in parts.items()
        )
        return speeds @ mass(at) @ speeds / 2 - 9.8 * heights

    energy = 0
    for link, part in parts.items():
        motion = twist(arm, link, positions, speeds, part.center)
        spin = motion[3:] @ link_pose(arm, link, positions)[:3, :3]
        energy += (part.mass * motion[:3] @ motion[:3] + spin @ part.tensor @ spin) / 2
    assert speeds @ mass(positions) @ speeds / 2 == pytest.approx(energy, rel=1e-6)

    change = (mass(positions + STEP * speeds) - mass(positions - STEP * speeds)) / (2 * STEP)
    slopes = [
        (lagrangian(positions + step) - lagrangian(positions - step)) / (2 * STEP)
        for step in STEP * np.eye(len(speeds))
    ]
    damping = [arm.urdf.joints[name].damping for name in chain.joints] * speeds
    expected = mass(positions) @ rates + change @ speeds - slopes + damping
    assert dynamics.efforts(chain.bodies, chain.frames(positions), speeds, rates) == pytest.approx(
        expected, abs=1e-4
    )


def test_the_spheres_hold_every_corner_of_the_links(arm):
    chain, positions = arm.chain, posture(arm, 0)
    frames = np.repeat(
        chain.frames(positions), chain.bodies["last"] - chain.bodies["first"], axis=0
    )
    centers = np.einsum("ijk,ik->ij", frames[:, :3, :3], chain.spheres[:, :3]) + frames[:, :3, 3]
    points = np.vstack([*surface_points(arm, positions).values()])
    assert (cdist(points, centers) - chain.spheres[:, 3]).min(axis=1).max() < 0.001


@given(st.tuples(*[st.floats(0.005, 1)] * 3), st.sampled_from(["box", "cylinder"]), seeds)
@example((1.0, 1.0, 0.01171875), "box", 139)
def test_a_shape_of_any_proportions_is_covered(size, kind, seed):
    solid = Solid(kind, size, transform((1, 2, 3), 0.3, 0.2, 0.1))
    spheres, corners = cover([solid]), solid.hull_points()
    weights = np.random.default_rng(seed).dirichlet([0.1] * len(corners), 200)
    outside = (cdist(np.vstack([corners, weights @ corners]), spheres[:, :3]) - spheres[:, 3]).min(
        axis=1
    )
    assert outside.max() < 0.02 * max(size)


@given(seeds)
def test_the_turn_between_two_frames_is_scipys(seed):
    start, turn = Rotation.random(2, rng=seed)
    turn = Rotation.from_rotvec(
        turn.as_rotvec() * (np.pi / turn.magnitude() if seed % 3 == 0 else 1)
    )
    frames = np.tile(np.eye(4), (2, 1, 1))
    frames[:, :3, :3] = start.as_matrix(), (turn * start).as_matrix()
    found = Rotation.from_rotvec(kinematics.turn_between(*frames))
    assert (found * turn.inv()).magnitude() < 1e-6


@given(st.sampled_from(["box", "cylinder", "ellipsoid"]), seeds)
def test_a_field_gives_the_way_to_the_nearest_surface(kind, seed):
    random = np.random.default_rng(seed)
    x, y, z = random.uniform(0.1, 1, 3)
    size = {"box": (x, y, z), "cylinder": (x, x, z), "ellipsoid": (x, x, x)}[kind]
    solid = Solid(kind, size, transform(random.normal(0, 0.2, 3), *random.uniform(-3, 3, 3)))
    (obstacle,), point = distance_field.obstacles_of([solid]), random.normal(0, 0.5, 3)
    gap, normal = distance_field.distance(obstacle, tuple(point))
    foot = (point - gap * np.array(normal) - solid.pose[:3, 3]) @ solid.pose[:3, :3] / size * 2
    extent = {
        "box": np.abs(foot).max(),
        "cylinder": max(np.hypot(*foot[:2]), abs(foot[2])),
        "ellipsoid": np.linalg.norm(foot),
    }
    assert extent[kind] == pytest.approx(1)
    assert gap <= cdist([point], solid.hull_points()).min() + 1e-9

    way = random.normal(0, 1, 3)
    least = min(
        distance_field.distance(obstacle, tuple(point + share * way))[0]
        for share in np.linspace(0, 1, 400)
    )
    assert distance_field.meets(obstacle, tuple(point), tuple(way), least + 0.001)
    assert not distance_field.meets(obstacle, tuple(point), tuple(way), least - 0.01)
