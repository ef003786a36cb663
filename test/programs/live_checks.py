"""What must hold for the apartment as separate processes, however they were started."""

import json
import time

import rclpy
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, LaserScan
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from nav2_msgs.action import NavigateToPose
from tandem_ros import qos
from tf2_msgs.msg import TFMessage

DURATION = 3
TIMEOUT = 300
NODES = {"/simulator", "/people", "/recorder"} | {
    f"/robot/{name}" for name in ("slam", "perception", "navigator", "guard", "search")
}
TOPICS = {
    "/clock": (Clock, qos.STREAM),
    "/tf": (TFMessage, qos.COMPLETE),
    "/tf_static": (TFMessage, qos.LATCHED),
    "/people/markers": (MarkerArray, qos.STREAM),
    "/robot/scan": (LaserScan, qos.STREAM),
    "/robot/odom": (Odometry, qos.STREAM),
    "/robot/map": (OccupancyGrid, qos.LATCHED),
    "/robot/robot_description": (String, qos.LATCHED),
    "/robot/camera/image_raw": (Image, qos.NEWEST),
}


def check_running_system(domain):
    """Listens as the node `observer`, which the run must have been told to wait for."""
    context = rclpy.Context()
    context.init(domain_id=domain)
    node = rclpy.create_node("observer", context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    unheard, parents, names = set(TOPICS), {}, set()

    def hear(topic, message):
        unheard.discard(topic)
        for link in getattr(message, "transforms", ()):
            parents[link.child_frame_id] = link.header.frame_id

    def lidar_is_on_the_map():
        frame = "robot/lidar"
        while frame in parents:
            frame = parents[frame]
        return frame == "map"

    for topic, (kind, profile) in TOPICS.items():
        node.create_subscription(kind, topic, lambda message, t=topic: hear(t, message), profile)
    navigator = ActionClient(node, NavigateToPose, "/robot/navigate_to_pose")
    deadline = time.monotonic() + TIMEOUT
    try:
        while unheard or not lidar_is_on_the_map():
            executor.spin_once(0.1)
            names = set(node.get_fully_qualified_node_names())
            is_over = "/clock" not in unheard and "/simulator" not in names
            assert time.monotonic() < deadline and not is_over, (unheard, parents)
        assert names >= NODES
        assert navigator.server_is_ready()
    finally:
        navigator.destroy()
        node.destroy_node()
        context.shutdown()


def check_finished_run(out):
    result = json.loads((out / "result.json").read_text())
    assert result["sim_seconds"] == DURATION
    assert (out / "report.html").stat().st_size > 0
    assert (out / "map.yaml").exists()
