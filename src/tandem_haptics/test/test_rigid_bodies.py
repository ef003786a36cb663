import math

import numpy as np
import pytest
from rigs import STEP, hold, on_floor, piece, rigid, run, shape
from scipy.spatial.transform import Rotation

from tandem_core.frames import transform
from tandem_haptics.physics.world import World

G = 9.81


def cube(side=0.02):
    return shape(piece((side, side, side)))


def turned(random, place):
    pose = transform(place)
    pose[:3, :3] = Rotation.random(rng=random).as_matrix()
    return pose


def energy(world):
    total = 0.0
    for body in world.bodies[world.bodies["movable"]]:
        spin = body["pose"][:3, :3].T @ body["velocity"][3:]
        height = (body["pose"] @ np.r_[body["center"], 1])[2]
        total += body["mass"] * (G * height + body["velocity"][:3] @ body["velocity"][:3] / 2)
        total += spin @ body["inertia"] @ spin / 2
    return total


def test_a_dropped_cube_bounces_to_the_square_of_its_restitution_and_comes_to_rest():
    world = on_floor(rigid(cube(), (0, 0, 0.11), restitution=0.5), restitution=0.5)
    heights = run(world, 1.0)[:, 1, 2, 3] - 0.01
    landing = int(np.argmax(heights < 1e-4))
    assert landing * STEP == pytest.approx(math.sqrt(0.2 / G), abs=0.002)
    assert heights[landing:].max() == pytest.approx(0.025, rel=0.05)
    assert heights.min() > 0
    assert heights[-1] < 1e-5
    assert not world.bodies["velocity"].any()


@pytest.mark.parametrize("heading", [0.0, 0.6])
def test_a_cube_slides_as_far_as_coulomb_says_in_any_direction(heading):
    world = on_floor(rigid(cube(), (0, 0, 0.010005), friction=0.3), friction=0.3)
    way = np.array([math.cos(heading), math.sin(heading)])
    world.bodies["velocity"][1, :2] = 0.8 * way
    end = run(world, 0.5)[-1, 1, :2, 3]
    assert end == pytest.approx(way * 0.8**2 / (2 * 0.3 * G), abs=0.001)


@pytest.mark.parametrize(("slope", "slides"), [(0.28, False), (0.32, True)])
def test_a_cube_stays_on_a_slope_only_within_its_friction_cone(slope, slides):
    ramp = transform((0, 0, 0), pitch=math.atan(slope))
    plate = rigid(shape(piece((1, 1, 0.1), at=(0, 0, -0.05))), ramp, fixed=True, friction=0.3)
    start = ramp @ transform((0, 0, 0.010005))
    world = World([plate, rigid(cube(), start, friction=0.3)])
    moved = np.linalg.norm(run(world, 0.5)[-1, 1, :3, 3] - start[:3, 3])
    expected = slides * G * (slope - 0.3) * math.cos(math.atan(slope)) * 0.5**2 / 2
    assert moved == pytest.approx(expected, rel=0.05, abs=2e-5)


def test_a_collision_keeps_momentum():
    world = World([rigid(cube(), (0, 0, 0)), rigid(cube(0.03), (0.05, 0.011, 0.004))])
    world.bodies["gravity"], world.bodies["velocity"][0, 0] = 0, 1.0
    run(world, 0.1)
    momentum = world.bodies["mass"] @ world.bodies["velocity"][:, :3]
    assert momentum == pytest.approx([world.bodies["mass"][0], 0, 0], abs=1e-7)
    assert world.bodies["velocity"][1, 0] > 0.1


def test_a_tumbling_body_keeps_its_angular_momentum():
    world = World([rigid(shape(piece((0.01, 0.03, 0.06))))])
    body = world.bodies[0]
    body["gravity"], body["velocity"][3:] = 0, (0.3, 5, 0.3)

    def momentum():
        turn = body["pose"][:3, :3]
        return turn @ body["inertia"] @ turn.T @ body["velocity"][3:]

    before = momentum()
    run(world, 2.0)
    assert momentum() == pytest.approx(before, abs=0.02 * np.linalg.norm(before))


@pytest.mark.parametrize("seed", range(3))
def test_a_heap_gains_no_energy_stays_above_the_floor_and_sleeps(seed):
    random = np.random.default_rng(seed)
    ell = shape(piece((0.04, 0.01, 0.01)), piece((0.01, 0.03, 0.01), at=(0.015, 0.01, 0)))
    parts = [cube(), ell, ell, shape(piece((0.02, 0.02, 0.02), top=(0, 0)))]
    starts = [turned(random, (0, 0, 0.04 + 0.07 * n)) for n in range(4)]
    world = on_floor(*(rigid(*it, restitution=0.4) for it in zip(parts, starts, strict=True)))
    start = energy(world)
    for _ in range(60):
        run(world, 0.05)
        assert energy(world) <= start
        for part, pose in zip(parts, world.poses[1:], strict=True):
            assert (part.vertices @ pose[2, :3] + pose[2, 3]).min() > -1e-5
    assert not world.bodies["velocity"].any()


def test_what_lies_on_a_part_falls_when_that_is_pulled_away():
    plate = shape(piece((0.04, 0.04, 0.01)))
    world = on_floor(rigid(plate, (0, 0, 0.005005), friction=0), rigid(cube(), (0, 0, 0.02001)))
    run(world, 0.3)
    hold(world, 1, transform((0.1, 0, 0.005005)))
    assert run(world, 1.0)[-1, 2, 2, 3] < 0.015


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("speed", [1.0, 5.0])
def test_nothing_tunnels_through_a_wall_of_one_millimetre(speed, held):
    random = np.random.default_rng(1)
    wall = rigid(shape(piece((0.001, 4, 4), at=(0.0005, 0, 0))), fixed=True)
    needle = piece((0.0005, 0.0005, 0.02), "cylinder", top=(0, 0))
    for bullet in (piece((0.0005,) * 3), needle, piece((0.02, 0.02, 0.0002))):
        part = shape(bullet)
        world = World([wall, rigid(part, restitution=0.5)])
        for _ in range(5):
            world.place(1, start := turned(random, (-random.uniform(0.02, 0.03), 0, 0)))
            world.bodies["velocity"][1] = np.r_[speed, 0, 0, random.normal(0, 10, 3)]
            if held:
                hold(world, 1, transform((0.5, 0, 0)) @ start)
                world.bodies["goal_velocity"][1, 0] = speed
            trace = run(world, 0.08)[:, 1]
            reach = (trace[:, 0, :3] @ part.vertices.T).max(axis=1) + trace[:, 0, 3]
            assert -1e-3 * speed < reach.max() < 1e-5


def test_two_blades_do_not_pass_through_each_other_edge_on():
    blade = shape(piece((0.1, 0.001, 0.001)))
    lower = rigid(blade, transform((0, 0, 0), roll=math.pi / 4), fixed=True)
    world = World([lower, rigid(blade, transform((0, 0, 0.02), math.pi / 4, 0, 1.0))])
    hold(world, 1, transform((0, 0, -0.1), math.pi / 4, 0, 1.0))
    world.bodies["goal_velocity"][1, 2] = -1
    assert run(world, 0.05)[:, 1, 2, 3].min() == pytest.approx(math.sqrt(2) * 0.001, abs=2e-5)


@pytest.mark.parametrize("side", [0.02, 0.15])
def test_a_push_from_outside_moves_light_and_heavy_parts(side):
    world = on_floor(rigid(cube(side), (0, 0, side / 2 + 5e-6)))
    point, way = np.array([-side / 2, 0, 0]), np.array([1.0, 0, 0])
    for _ in range(10):
        world.push([(1, point, world.poses[1, :3, 3] + point + 0.002 * way, way)], 0.02)
        run(world, 0.02)
    assert 0.005 < world.poses[1, 0, 3] < 0.04


def test_a_snapped_part_moves_with_its_carrier_and_adds_its_mass():
    world = on_floor(rigid(cube(), (0, 0, 0.1)), rigid(cube(), (0.03, 0, 0.1)))
    world.attach(2, 1)
    assert world.bodies["mass"][1] == pytest.approx(2 * 7850 * 0.02**3)
    assert world.bodies["center"][1] == pytest.approx([0.015, 0, 0])
    end = run(world, 0.5)[-1]
    assert end[2, :3, 3] == pytest.approx([0.03, 0, 0.01], abs=1e-4)
    world.detach(2)
    assert world.bodies["mass"][1] == pytest.approx(7850 * 0.02**3)
