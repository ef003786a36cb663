"""Between this package's values and ROS messages."""

import array

import numpy as np
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan

from tandem_core.frames import Pose2
from tandem_core.scenario.robot import Robot
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_geometry.urdf_file import read_urdf
from tandem_navigation.obstacles import Velocity
from tandem_navigation.scan import Scan
from tandem_ros import convert


def lidar_mount(robot: Robot) -> Pose2:
    """Where the lidar sits on the robot."""
    if robot.lidar is None:
        return Pose2()
    return Pose2.from_matrix(read_urdf(robot.urdf).link_pose(robot.lidar.link, {}))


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


def twist_message(velocity: Velocity) -> Twist:
    return Twist(linear=Vector3(x=float(velocity.speed)), angular=Vector3(z=float(velocity.turn)))


def map_message(grid: OccupancyMap, time: float) -> OccupancyGrid:
    message = OccupancyGrid(header=convert.header(time))
    message.info.map_load_time = message.header.stamp
    message.info.resolution = grid.resolution
    message.info.width, message.info.height = grid.width, grid.height
    message.info.origin = convert.pose_message(grid.origin)
    message.data = array.array("b", grid.cells.tobytes())
    return message
