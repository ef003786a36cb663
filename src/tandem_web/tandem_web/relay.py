"""Passes on to the viewer what is not recorded: sensors, plans and the cues of an assembly."""

from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from sensor_msgs.msg import Image, JointState, LaserScan

from tandem_core.feed import Feed
from tandem_interfaces.msg import AssemblyState, Supports
from tandem_ros import qos
from tandem_ros.node import TandemNode


def relay_topics(node: TandemNode, feed: Feed) -> None:
    """Messages stay serialised, and only the newest of a topic is sent."""

    def relay(kind: Any, topic: str, profile: Any = qos.NEWEST) -> None:
        node.create_subscription(kind, topic, partial(feed.show, topic), profile, raw=True)

    for name, robot in node.scenario.robots.items():
        if robot.lidar:
            relay(LaserScan, f"/{name}/scan")
        if robot.camera:
            relay(Image, f"/{name}/camera/image_raw")
            relay(JointState, f"/{name}/joint_states")
        if robot.navigation:
            relay(Path, f"/{name}/plan")
            relay(OccupancyGrid, f"/{name}/map", qos.LATCHED)
    if (assembly := node.scenario.assembly) is not None:
        relay(AssemblyState, "/assembly/state")
        relay(Supports, "/assembly/supports", qos.LATCHED)
        for hand in assembly.hands_in_use():
            relay(PoseStamped, f"/hands/{hand}/pose")
