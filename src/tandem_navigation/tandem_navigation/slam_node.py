"""The node that maps and localises."""

import math
from pathlib import Path

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from sensor_msgs.msg import LaserScan

from nav2_msgs.srv import SaveMap
from tandem_geometry.map_file import read_map, write_map
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_geometry.placement import robot_start
from tandem_navigation.messages import lidar_mount, map_message, scan_of
from tandem_navigation.pose_history import PoseHistory
from tandem_navigation.scan import Scan
from tandem_navigation.slam import Slam
from tandem_navigation.warm_up import warm_up_slam
from tandem_ros import convert, qos
from tandem_ros.node import NodeSetup, TandemNode
from tf2_msgs.msg import TFMessage

MAP_PERIOD = 1.0  # seconds
TF_LEAD = 0.2  # seconds by which map -> odom is dated ahead, so that tf users need not wait
IMAGE_FORMATS = ("pgm", "png", "bmp")


class SlamNode(TandemNode):
    """From `scan` and `odom` to `map`, `pose`, `scan_pose` and the transform map -> odom."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        assert setup.robot is not None
        self._saved = self._saved_map()
        self._slam = Slam(self.robot.drive, robot_start(self.scenario, setup.robot), self._saved)
        warm_up_slam(self.robot)
        self._mount = lidar_mount(self.robot)
        self._odometry = PoseHistory()
        self._pose_message = PoseStamped(header=convert.header(0.0))
        self._waiting: Scan | None = None
        self._map_time = -math.inf
        self._maps = self.create_publisher(OccupancyGrid, "map", qos.LATCHED)
        self._poses = self.create_publisher(PoseStamped, "pose", qos.STREAM)
        self._scan_poses = self.create_publisher(PoseStamped, "scan_pose", qos.STREAM)
        self._transforms = self.create_publisher(TFMessage, "/tf", qos.COMPLETE)
        self.create_subscription(LaserScan, "scan", self._on_scan, qos.STREAM)
        self.create_subscription(Odometry, "odom", self._on_odometry, qos.STREAM)
        self.create_service(SaveMap, "save_map", self._on_save)

    def close(self) -> None:
        first = next(name for name, robot in self.scenario.robots.items() if robot.navigation)
        prefix = "" if self.setup.robot == first else f"{self.setup.robot}_"
        write_map(self._slam.map(), self.setup.out / f"{prefix}map.yaml")

    def _saved_map(self) -> OccupancyMap | None:
        source = self.robot.navigation.map if self.robot.navigation else None
        path = self.scenario.world.map if source == "world" else source
        return None if path is None else read_map(Path(path))

    def _on_odometry(self, message: Odometry) -> None:
        time, odometry = (
            convert.seconds(message.header.stamp),
            convert.floor_pose(message.pose.pose),
        )
        self._odometry.add(time, odometry)
        self._match_waiting_scan()
        # Filling in a message takes a fraction of the time that building one does.
        pose, out = self._slam.correction @ odometry, self._pose_message
        out.header.stamp = message.header.stamp
        out.pose.position.x, out.pose.position.y = pose.x, pose.y
        out.pose.orientation.z = math.sin(pose.yaw / 2)
        out.pose.orientation.w = math.cos(pose.yaw / 2)
        self._poses.publish(out)

    def _on_scan(self, message: LaserScan) -> None:
        self._waiting = scan_of(message, self._mount)
        self._match_waiting_scan()

    def _match_waiting_scan(self) -> None:
        scan = self._waiting
        if scan is None or not self._odometry.reaches(scan.time):
            return
        self._waiting = None
        pose = self._slam.update(scan, self._odometry.at(scan.time))
        self._scan_poses.publish(convert.pose_stamped(pose, scan.time))
        transform = convert.transform_message(
            self._slam.correction, scan.time + TF_LEAD, "map", self.frame("odom")
        )
        self._transforms.publish(TFMessage(transforms=[transform]))
        if scan.time >= self._map_time + MAP_PERIOD:
            self._map_time = math.inf if self._saved else scan.time
            self._maps.publish(map_message(self._slam.map(), scan.time))

    def _on_save(self, request: SaveMap.Request, response: SaveMap.Response) -> SaveMap.Response:
        """`map_url` is a name without its ending, taken from the run's folder if relative."""
        image_format = request.image_format.lower() or "pgm"
        name = request.map_url.removeprefix("file://").removesuffix(".yaml") or "map"
        try:
            if image_format not in IMAGE_FORMATS:
                raise ValueError(f"image_format must be one of {', '.join(IMAGE_FORMATS)}")
            write_map(self._slam.map(), self.setup.out / f"{name}.yaml", image_format)
            response.result = True
        except (OSError, ValueError) as error:
            self.get_logger().error(f"The map was not saved: {error}")
        return response
