"""Tells when every process of a run is up, and connected to every other."""

from collections.abc import Sequence

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

READY_QOS = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class RollCall:
    """Create it after all of the node's own publishers and subscriptions.

    DDS announces a process's endpoints in order. So once these last two are matched with those
    of every process, all the earlier ones are too, and no message can be lost to discovery.
    """

    def __init__(self, node: Node, label: str, everyone: Sequence[str]) -> None:
        self._label = label
        self._everyone = everyone
        self._ready: set[str] = set()
        self._answered = False
        self._publisher = node.create_publisher(String, "/run/ready", READY_QOS)
        self._listener = node.create_subscription(String, "/run/ready", self._on_ready, READY_QOS)

    def answer_when_connected(self) -> None:
        if self._answered:
            return
        matched = self._publisher.get_subscription_count(), self._listener.get_publisher_count()
        if min(matched) >= len(self._everyone):
            self._publisher.publish(String(data=self._label))
            self._answered = True

    def missing(self) -> list[str]:
        return [label for label in self._everyone if label not in self._ready]

    def _on_ready(self, message: String) -> None:
        self._ready.add(message.data)
