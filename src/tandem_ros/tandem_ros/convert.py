"""Between ROS messages and plain numbers."""

import array
import math

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion, TransformStamped, Vector3
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import Image, PointCloud2, PointField
from std_msgs.msg import Header

from tandem_core.frames import Array, Pose2
from tandem_geometry.occupancy_map import OccupancyMap

_PIXELS = {"rgb8": (np.uint8, (3,)), "32FC1": (np.float32, ())}


def stamp(time: float) -> Time:
    whole, nanoseconds = divmod(round(time * 1e9), 10**9)
    return Time(sec=whole, nanosec=nanoseconds)


def seconds(time: Time) -> float:
    return float(time.sec * 10**9 + time.nanosec) * 1e-9


def header(time: float, frame: str = "map") -> Header:
    return Header(stamp=stamp(time), frame_id=frame)


def floats(values: Array) -> "array.array[float]":
    """The value for a float64[] field, which rclpy takes without checking each element."""
    return array.array("d", np.ascontiguousarray(values, dtype=np.float64).tobytes())


def row_of_floor_pose(pose: Pose2) -> Array:
    """The pose row (x, y, z, qx, qy, qz, qw) of a pose on the floor."""
    return np.array([pose.x, pose.y, 0, 0, 0, math.sin(pose.yaw / 2), math.cos(pose.yaw / 2)])


def pose_message(pose: Pose2 | Array) -> Pose:
    """From a pose on the floor or a pose row."""
    x, y, z, qx, qy, qz, qw = (
        row_of_floor_pose(pose) if isinstance(pose, Pose2) else pose
    ).tolist()
    return Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(x=qx, y=qy, z=qz, w=qw))


def pose_stamped(pose: Pose2 | Array, time: float, frame: str = "map") -> PoseStamped:
    return PoseStamped(header=header(time, frame), pose=pose_message(pose))


def pose_row(pose: Pose) -> Array:
    at, turn = pose.position, pose.orientation
    return np.array([at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w])


def floor_pose(pose: Pose) -> Pose2:
    return Pose2.from_row(pose_row(pose))


def transform_message(
    pose: Pose2 | Array, time: float, parent: str, child: str
) -> TransformStamped:
    """The pose of frame `child` in frame `parent`, for tf."""
    message = TransformStamped(header=header(time, parent), child_frame_id=child)
    placed = pose_message(pose)
    at = placed.position
    message.transform.translation = Vector3(x=at.x, y=at.y, z=at.z)
    message.transform.rotation = placed.orientation
    return message


def image_message(pixels: Array, taken: Header) -> Image:
    """From RGB bytes of shape (rows, columns, 3), or float32 metres of shape (rows, columns)."""
    return Image(
        header=taken,
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding="rgb8" if pixels.ndim == 3 else "32FC1",
        step=pixels[0].nbytes,
        data=array.array("B", pixels.tobytes()),
    )


def image_pixels(image: Image) -> Array:
    kind, channels = _PIXELS[image.encoding]
    return np.frombuffer(image.data, dtype=kind).reshape(image.height, image.width, *channels)


def cloud_message(points: Array, taken: Header) -> PointCloud2:
    """From points of shape (n, 3)."""
    fields = [
        PointField(name=axis, offset=4 * index, datatype=PointField.FLOAT32, count=1)
        for index, axis in enumerate("xyz")
    ]
    return PointCloud2(
        header=taken,
        height=1,
        width=len(points),
        fields=fields,
        point_step=12,
        row_step=12 * len(points),
        is_dense=True,
        data=array.array("B", points.astype(np.float32).tobytes()),
    )


def cloud_points(cloud: PointCloud2) -> Array:
    """Points of shape (n, 3) from a cloud whose first fields are x, y and z as float32."""
    return np.frombuffer(cloud.data, dtype=np.float32).reshape(-1, cloud.point_step // 4)[:, :3]


def occupancy_map(message: OccupancyGrid) -> OccupancyMap:
    """Cells in between are split by the thresholds of ROS's map savers."""
    info = message.info
    cells = np.frombuffer(message.data, dtype=np.int8).reshape(info.height, info.width)
    return OccupancyMap(cells, info.resolution, floor_pose(info.origin), 25, 65)
