import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message

from tandem_core.frames import Pose2
from tandem_ros import convert


def over_the_wire(message):
    return deserialize_message(serialize_message(message), type(message))


@given(st.floats(-50, 50), st.floats(-50, 50), st.floats(-3.14, 3.14))
def test_a_floor_pose_survives_its_message(x, y, yaw):
    pose = convert.floor_pose(over_the_wire(convert.pose_message(Pose2(x, y, yaw))))
    assert (pose.x, pose.y, pose.yaw) == pytest.approx((x, y, yaw), abs=1e-9)


def test_a_stamp_just_short_of_a_second_rounds_up_whole():
    stamp = convert.stamp(2.9999999999)
    assert (stamp.sec, stamp.nanosec) == (3, 0)


def test_images_and_clouds_survive_their_messages():
    color = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)
    depth = np.array([[1.5, np.inf]], dtype=np.float32)
    for pixels, step in ((color, 12), (depth, 8)):
        message = over_the_wire(convert.image_message(pixels, convert.header(0)))
        assert message.step == step
        assert np.array_equal(convert.image_pixels(message), pixels)
    cloud = over_the_wire(convert.cloud_message(np.eye(3), convert.header(0)))
    assert np.array_equal(convert.cloud_points(cloud), np.eye(3))
