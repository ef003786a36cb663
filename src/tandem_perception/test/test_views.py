"""Perception on frames computed from a floor and a few balls, whose places are known exactly."""

import numpy as np
import pytest

from tandem_core.frames import transform
from tandem_geometry.pinhole import Pinhole
from tandem_perception.obstacles import obstacle_points
from tandem_perception.people import find_people
from tandem_perception.view import View

LENS = Pinhole(640, 480, 457.0)
SKIN, BLUE = (223, 168, 140), (60, 90, 200)


def view_of(center, radius, color, tilt=0.2, shaded=True):
    camera = transform((0, 0, 1.2), pitch=tilt)
    rays = LENS.rays() @ camera[:3, :3].T
    depth = np.where(rays[..., 2] < 0, -1.2 / np.minimum(rays[..., 2], -1e-9), np.inf)
    image = np.full(rays.shape, 150.0)
    offset = camera[:3, 3] - center
    a, b = (rays**2).sum(axis=-1), rays @ offset
    discriminant = b**2 - a * (offset @ offset - radius**2)
    hit = discriminant > 0
    depth[hit] = (-b[hit] - np.sqrt(discriminant[hit])) / a[hit]
    normals = (offset + rays[hit] * depth[hit, None]) / radius
    image[hit] = np.outer(0.7 + 0.25 * normals[:, 2] * shaded, color)
    return View.of(LENS, camera, image.astype(np.uint8), depth.astype(np.float32))


@pytest.mark.parametrize(
    ("height", "posture"), [(0.1, "fallen"), (0.62, "lying"), (1.15, "sitting"), (1.55, "standing")]
)
def test_the_height_of_the_head_tells_the_posture(height, posture):
    (person,) = find_people(view_of((2.5, 0.4, height), 0.1, SKIN))
    assert person.posture == posture
    assert person.head == pytest.approx((2.5, 0.4, height), abs=0.11)


def test_a_hand_whose_owner_is_cut_off_gives_no_posture():
    (person,) = find_people(view_of((1.5, 0, 0.75), 0.05, SKIN, tilt=0.6))
    assert person.posture == "unknown"


@pytest.mark.parametrize(
    ("radius", "color", "shaded"), [(0.1, BLUE, True), (0.4, SKIN, True), (0.1, SKIN, False)]
)
def test_other_colours_and_large_or_flat_things_are_nobody(radius, color, shaded):
    assert find_people(view_of((2.5, 0, 0.5), radius, color, shaded=shaded)) == []


def test_something_as_low_as_a_hand_is_an_obstacle_and_the_floor_is_not():
    points = obstacle_points(view_of((1.5, -0.3, 0.0), 0.045, BLUE, tilt=0.5), 0.22, 1.25)
    raised = points[points[:, 2] > 0]
    assert len(points) > 1000
    assert raised[:, 2].max() == pytest.approx(0.045, abs=0.005)
    assert np.hypot(*(raised[:, :2] - (1.5, -0.3)).T).max() < 0.06
