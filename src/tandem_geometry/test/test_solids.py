import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem_core.scenario.world import World
from tandem_geometry.solids import doorways, inside, part_pose, wall_solids

BLOCK = {"shapes": [{"size": [1, 1, 1]}]}


def test_a_doorway_is_open_below_its_lintel():
    wall = {"start": [1, 1], "end": [1, 5], "openings": [{"at": 1.5, "width": 1.0}]}
    world = World.model_validate({"walls": {"west": wall}})
    low = [solid.footprint() for solid in wall_solids(world) if solid.solid and solid.bottom < 2]
    blocked = [any(inside(piece, np.array([1, y])) for piece in low) for y in (1.9, 2.1, 2.9, 3.1)]
    assert blocked == [True, False, False, True]
    assert doorways(world)[0].xy == pytest.approx([1, 2.5])


def test_offsets_add_up_along_a_chain_of_parts():
    objects = {
        "table": {**BLOCK, "pose": {"x": 2, "yaw_deg": 90}},
        "tray": {**BLOCK, "attach_to": "table", "pose": {"x": 0.5, "z": 0.7}},
        "cup": {**BLOCK, "attach_to": "tray", "pose": {"y": 0.1}},
    }
    pose = part_pose(World.model_validate({"objects": objects}), "cup")
    assert pose[:3, 3] == pytest.approx([1.9, 0.5, 0.7])


@given(st.floats(-2, 2), st.floats(-2, 2))
def test_inside_a_diamond_is_where_the_coordinates_sum_to_less_than_one(x, y):
    size = abs(x) + abs(y)
    within = inside(((1, 0), (0, 1), (-1, 0), (0, -1)), np.array([x, y]))
    assert math.isclose(size, 1) or within == (size < 1)
