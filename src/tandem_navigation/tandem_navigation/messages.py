"""Between this package's values and ROS messages."""

import array
import math

import numpy as np
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan

from tandem_core.frames import Pose2
from tandem_core.scenario.robot import Robot
from tandem_geometry.base_urdf import base_urdf
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_navigation.obstacles import Velocity
from tandem_navigation.scan import Scan
from tandem_ros import convert


def lidar_mount(robot: Robot) -> Pose2:
    """Where the lidar sits on the robot."""
    if robot.lidar is None:
        return Pose2()
    return Pose2.from_matrix(base_urdf(robot).link_pose(robot.lidar.frame))


def scan_of(message: LaserScan, mount: Pose2) -> Scan | None:
    """None for a message that holds no usable sweep."""
    if len(message.ranges) < 8 or not (message.angle_increment > 0 and message.range_max > 0):
        return None
    return Scan(
        convert.seconds(message.header.stamp),
        np.array(message.ranges, dtype=float),
        message.angle_min,
        message.angle_increment,
        message.range_max,
        mount,
    )


def velocity_of(message: Twist) -> Velocity:
    return Velocity(message.linear.x, message.angular.z)


def course_of(message: Twist) -> tuple[float, Velocity]:
    """For a base that can move sideways: the direction of its travel, and its velocity along it."""
    x, y = message.linear.x, message.linear.y
    if y == 0:
        return 0.0, velocity_of(message)
    course = math.atan2(y, x)
    return course if math.isfinite(course) else 0.0, Velocity(math.hypot(x, y), message.angular.z)


def twist_message(velocity: Velocity, course: float = 0.0) -> Twist:
    """`course` is the direction of travel in radians, from straight ahead."""
    linear = Vector3(x=velocity.speed * math.cos(course), y=velocity.speed * math.sin(course))
    return Twist(linear=linear, angular=Vector3(z=float(velocity.turn)))


def map_message(grid: OccupancyMap, time: float) -> OccupancyGrid:
    message = OccupancyGrid(header=convert.header(time))
    message.info.map_load_time = message.header.stamp
    message.info.resolution = grid.resolution
    message.info.width, message.info.height = grid.width, grid.height
    message.info.origin = convert.pose_message(grid.origin)
    message.data = array.array("b", grid.cells.tobytes())
    return message
