"""Stretching objects."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem_core.scenario.world import Part
from tandem_geometry.resizing import extent_of, resized

TABLE = Part.model_validate(
    {
        "shapes": [
            {"size": [1, 2, 0.1], "pose": {"z": 0.75, "yaw_deg": 90}},
            {"kind": "cylinder", "size": [0.1, 0.1, 0.7], "pose": {"x": 0.9, "z": 0.35}},
        ],
        "marks": {"corner": {"kind": "rest", "pose": {"x": 1, "y": 0.5, "z": 0.8}}},
    }
)


def test_the_extent_is_that_of_the_turned_shapes():
    assert extent_of(TABLE) == pytest.approx((2, 1, 0.8))


@given(st.tuples(*[st.floats(0.05, 20)] * 3))
def test_it_takes_any_size_and_its_marks_stay_on_it(extent):
    table = resized(TABLE, np.array(extent))
    corner = table.marks["corner"].pose
    assert extent_of(table) == pytest.approx(extent, abs=1e-5)
    assert (2 * corner.x, 2 * corner.y, corner.z) == pytest.approx(extent, abs=1e-5)
