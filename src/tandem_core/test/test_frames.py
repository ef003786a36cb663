import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tandem_core.frames import pose_row_of, transform

ANGLES = st.floats(-4, 4)


@given(ANGLES, ANGLES, ANGLES)
@example(np.pi, 0, 0)
@example(0, np.pi, 0)
@example(0, 0, np.pi)
def test_a_pose_row_has_the_turn_that_scipy_finds(roll, pitch, yaw):
    row = pose_row_of(transform((1, 2, 3), roll, pitch, yaw))
    expected = Rotation.from_euler("xyz", (roll, pitch, yaw)).as_quat()
    assert row[:3].tolist() == [1, 2, 3]
    assert min(np.abs(row[3:] - sign * expected).max() for sign in (1, -1)) < 1e-14
