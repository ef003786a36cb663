"""What must hold for a scenario as separate processes, however they were started."""

import json
import time
from dataclasses import dataclass

import rclpy
from geometry_msgs.msg import WrenchStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, JointState, LaserScan
from std_msgs.msg import Bool, String
from visualization_msgs.msg import MarkerArray

from control_msgs.action import FollowJointTrajectory, GripperCommand
from nav2_msgs.action import NavigateToPose
from tandem_interfaces.action import Approach, Give, Track
from tandem_interfaces.msg import ProcessEvent, Supports, TrackedObjects
from tandem_ros import qos
from tf2_msgs.msg import TFMessage

TIMEOUT = 300
ARMS = ("sealer", "inspector", "fitter_1", "fitter_2")
ALWAYS = {
    "/clock": (Clock, qos.STREAM),
    "/tf": (TFMessage, qos.COMPLETE),
    "/tf_static": (TFMessage, qos.LATCHED),
}


@dataclass
class System:
    """`frames` must hang from the map, and `files` be left in the run's folder."""

    duration: int
    nodes: set
    topics: dict
    actions: dict
    frames: list
    files: list


SYSTEMS = {
    "apartment": System(
        3,
        {
            "/people",
            *(f"/robot/{it}" for it in ("slam", "perception", "navigator", "guard", "search")),
        },
        {
            "/people/markers": (MarkerArray, qos.STREAM),
            "/robot/scan": (LaserScan, qos.STREAM),
            "/robot/odom": (Odometry, qos.STREAM),
            "/robot/map": (OccupancyGrid, qos.LATCHED),
            "/robot/robot_description": (String, qos.LATCHED),
            "/robot/camera/image_raw": (Image, qos.NEWEST),
        },
        {"/robot/navigate_to_pose": NavigateToPose},
        ["robot/lidar"],
        ["report.html", "map.yaml"],
    ),
    "assembly_line": System(
        6,
        {"/arms", "/arm_tasks"},
        {
            "/world/markers": (MarkerArray, qos.LATCHED),
            "/tracker/objects": (TrackedObjects, qos.STREAM),
            "/sealer/joint_commands": (JointState, qos.STREAM),
            **{f"/{arm}/robot_description": (String, qos.LATCHED) for arm in ARMS},
        },
        {
            "/sealer/follow_joint_trajectory": FollowJointTrajectory,
            "/inspector/gripper_cmd": GripperCommand,
            "/fitter_1/track": Track,
        },
        ["sealer/tcp", "inspector/panda_leftfinger", "car_1", "transfer"],
        ["report.html"],
    ),
    "wing": System(
        6,
        {"/people", "/arms", "/agents", "/web", "/robot/slam", "/robot/navigator", "/robot/guard"},
        {
            "/world/markers": (MarkerArray, qos.LATCHED),
            "/people/markers": (MarkerArray, qos.STREAM),
            "/robot/scan": (LaserScan, qos.STREAM),
            "/robot/map": (OccupancyGrid, qos.LATCHED),
            "/robot/tracker/objects": (TrackedObjects, qos.STREAM),
            "/process/events": (ProcessEvent, qos.STREAM),
            **{f"/{it}/robot_description": (String, qos.LATCHED) for it in ("robot", "arm")},
        },
        {"/robot/approach": Approach, "/arm/give": Give},
        ["arm/panda_hand_tcp", "robot/lidar", "driver"],
        ["report.html", "junit.xml"],
    ),
    "toss": System(
        3,
        {"/arm_controller"},
        {
            "/world/markers": (MarkerArray, qos.LATCHED),
            "/panda/joint_commands": (JointState, qos.STREAM),
            "/panda/sealed": (Bool, qos.STREAM),
            "/panda/robot_description": (String, qos.LATCHED),
        },
        {},
        ["panda/cup_lip", "carton"],
        ["report.html", "baseline/result.json"],
    ),
    "peg_in_hole": System(
        3,
        {"/assembly"},
        {
            "/world/markers": (MarkerArray, qos.LATCHED),
            "/assembly/markers": (MarkerArray, qos.LATCHED),
            "/assembly/cues": (MarkerArray, qos.NEWEST),
            "/assembly/supports": (Supports, qos.LATCHED),
            "/hands/right/wrench": (WrenchStamped, qos.STREAM),
        },
        {},
        ["assembly/part", "assembly/fixture"],
        ["report.html"],
    ),
}


def check_running_system(scenario, domain):
    """Listens as the node `observer`, which the run must have been told to wait for."""
    context = rclpy.Context()
    context.init(domain_id=domain)
    node = rclpy.create_node("observer", context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    system = SYSTEMS[scenario]
    topics = ALWAYS | system.topics
    unheard, parents, names = set(topics), {}, set()

    def hear(topic, message):
        unheard.discard(topic)
        for link in getattr(message, "transforms", ()):
            parents[link.child_frame_id] = link.header.frame_id

    def is_on_the_map(frame):
        while frame in parents:
            frame = parents[frame]
        return frame == "map"

    listening = {
        topic: node.create_subscription(kind, topic, lambda it, t=topic: hear(t, it), profile)
        for topic, (kind, profile) in topics.items()
    }
    clients = [ActionClient(node, kind, name) for name, kind in system.actions.items()]
    deadline = time.monotonic() + TIMEOUT
    try:
        while unheard or not all(map(is_on_the_map, system.frames)):
            executor.spin_once(0.1)
            # The busy topics would otherwise keep the others from being served.
            for topic in listening.keys() - unheard - {"/tf", "/tf_static"}:
                node.destroy_subscription(listening.pop(topic))
            names = set(node.get_fully_qualified_node_names())
            is_over = "/clock" not in unheard and "/simulator" not in names
            assert time.monotonic() < deadline and not is_over, (unheard, parents)
        assert names >= system.nodes | {"/simulator", "/recorder"}
        assert all(client.server_is_ready() for client in clients)
    finally:
        for client in clients:
            client.destroy()
        node.destroy_node()
        context.shutdown()


def check_finished_run(scenario, out):
    result = json.loads((out / "result.json").read_text())
    assert result["sim_seconds"] == SYSTEMS[scenario].duration
    assert all((out / name).stat().st_size > 0 for name in SYSTEMS[scenario].files)
