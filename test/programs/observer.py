"""Joins a lockstep run, and listens as RViz would with a given layout."""

import importlib
import re
import time
from collections import defaultdict
from dataclasses import dataclass
from importlib.util import find_spec
from xml.etree import ElementTree

import rclpy
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from ruamel.yaml import YAML
from sensor_msgs.msg import Image, LaserScan
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray

from tandem_interfaces.msg import Tick, TickAck
from tandem_ros import qos
from tf2_msgs.msg import TFMessage

TIMEOUT = 600
SHORTEST_SECONDS = 0.6
# From rviz_default_plugins' plugins_description.xml, and rviz_common's qos_profile_property.cpp.
DISPLAY_TYPES = {
    "Image": Image,
    "LaserScan": LaserScan,
    "Map": OccupancyGrid,
    "MarkerArray": MarkerArray,
    "Path": Path,
    "RobotModel": String,
}
WITHOUT_TOPIC = ("Grid", "TF")
DURABILITIES = {
    "Transient Local": DurabilityPolicy.TRANSIENT_LOCAL,
    "Volatile": DurabilityPolicy.VOLATILE,
}
RELIABILITIES = {
    "Reliable": ReliabilityPolicy.RELIABLE,
    "Best Effort": ReliabilityPolicy.BEST_EFFORT,
}


@dataclass
class Display:
    topic: str
    kind: type
    profile: QoSProfile
    tf_prefix: str


def read_layout(file):
    """Its fixed frame, and its displays that have a topic."""
    manager = YAML(typ="safe").load(file)["Visualization Manager"]
    displays = []
    for entry in manager["Displays"]:
        name = entry["Class"].removeprefix("rviz_default_plugins/")
        if name not in WITHOUT_TOPIC:
            topic = entry["Description Topic" if name == "RobotModel" else "Topic"]
            profile = QoSProfile(
                depth=topic["Depth"],
                durability=DURABILITIES[topic["Durability Policy"]],
                reliability=RELIABILITIES[topic["Reliability Policy"]],
            )
            prefix = entry.get("TF Prefix", "")
            displays.append(Display(topic["Value"], DISPLAY_TYPES[name], profile, prefix))
    return manager["Global Options"]["Fixed Frame"], displays


def type_name(kind):
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


class Observer:
    """What it has seen stays readable after `watch`.

    `drawn` holds the frames that each display needs, and `stamped` those in the header of any
    topic. `buffer` is that of upstream's tf2_ros, if that is installed.
    """

    def __init__(self, layout):
        self.fixed_frame, self.displays = read_layout(layout)
        self.publishers, self.drawn, self.stamped, self.meshes = {}, {}, {}, set()
        self.parents, self.buffer, self.seconds = defaultdict(set), None, 0.0
        self._tick, self._is_over = None, False

    def watch(self, run):
        """Until every display has had a message. The run must wait for the node `observer`."""
        context = rclpy.Context()
        context.init(domain_id=run.domain)
        self._node = rclpy.create_node("observer", context=context)
        self._executor = SingleThreadedExecutor(context=context)
        self._executor.add_node(self._node)
        self._run, self._deadline = run, time.monotonic() + TIMEOUT
        try:
            self._connect()
            self._follow()
        finally:
            self._node.destroy_node()
            context.shutdown()

    def _connect(self):
        node, subscribe = self._node, self._node.create_subscription
        subscribe(Tick, "/tick", self._on_tick, qos.LATCHED)
        subscribe(TFMessage, "/tf", self._on_transforms, qos.COMPLETE)
        subscribe(TFMessage, "/tf_static", self._on_transforms, qos.LATCHED)
        if find_spec("tf2_ros"):
            from tf2_ros import Buffer, TransformListener

            self.buffer = Buffer()
            self._listener = TransformListener(self.buffer, node)
        for display in self.displays:
            subscribe(display.kind, display.topic, self._drawer(display), display.profile)
        # The gate's publisher is the run's last, so by its first tick all others are known.
        self._spin_until(lambda: self._tick is not None)
        for topic, (name, *_) in node.get_topic_names_and_types():
            self.publishers[topic] = node.get_publishers_info_by_topic(topic)
            package, family, kind = name.split("/")
            if self.publishers[topic] and family == "msg":
                self._sample(topic, getattr(importlib.import_module(f"{package}.msg"), kind))
        self._acks = node.create_publisher(TickAck, "/tick_ack", qos.STREAM)
        self._spin_until(self._acks.get_subscription_count)

    def _follow(self):
        published = {it.topic for it in self.displays if self.publishers.get(it.topic)}
        while not self._is_over:
            tick, self._tick = self._tick, None
            self.seconds = tick.stamp.sec + tick.stamp.nanosec * 1e-9
            # Each turn serves one message, and the run must not get far ahead of us.
            for _ in range(20):
                self._executor.spin_once(0)
            if self.seconds >= SHORTEST_SECONDS and published <= self.drawn.keys():
                return
            self._acks.publish(TickAck(node="observer", tick=tick.tick))
            self._spin_until(lambda: self._tick is not None)

    def _spin_until(self, is_done):
        while not (is_done() or self._is_over):
            assert time.monotonic() < self._deadline, self._run.stderr
            self._executor.spin_once(0.1)
            self._is_over = self._run.process.poll() is not None
        assert self._run.process.poll() in (None, 0, 1), self._run.stderr

    def _on_tick(self, tick):
        self._tick = tick

    def _on_transforms(self, message):
        for link in message.transforms:
            self.parents[link.child_frame_id].add(link.header.frame_id)

    def _sample(self, topic, kind):
        def hear(message):
            self.stamped[topic] = message.header.frame_id
            self._node.destroy_subscription(subscription)

        if hasattr(kind, "header"):
            durability = self.publishers[topic][0].qos_profile.durability
            profile = QoSProfile(depth=1, durability=durability)
            subscription = self._node.create_subscription(kind, topic, hear, profile)

    def _drawer(self, display):
        def draw(message):
            frames = self.drawn.setdefault(display.topic, set())
            if isinstance(message, String):
                robot = ElementTree.fromstring(message.data)
                frames |= {f"{display.tf_prefix}/{it.get('name')}" for it in robot.findall("link")}
                self.meshes |= {it.get("filename") for it in robot.findall("link/visual//mesh")}
            elif isinstance(message, MarkerArray):
                added = [it for it in message.markers if it.action == Marker.ADD]
                frames |= {it.header.frame_id for it in added}
                self.meshes |= {it.mesh_resource for it in added if it.mesh_resource}
            else:
                frames.add(message.header.frame_id)

        return draw

    def is_on_the_map(self, frame):
        seen = set()
        while len(self.parents.get(frame, ())) == 1 and frame not in seen:
            seen.add(frame)
            (frame,) = self.parents[frame]
        return frame == self.fixed_frame


def layout_name(launch_file):
    named = re.search(r'rviz="(\w+)"', launch_file.read_text())
    return named[1] if named else "apartment"
