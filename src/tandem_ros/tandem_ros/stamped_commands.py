"""Lets a topic of Twists take TwistStamped too, as Nav2 and ros2_control now send."""

from contextlib import suppress
from typing import Any

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.clock import Clock
from rclpy.context import Context
from rclpy.node import Node

from tandem_ros import qos

STAMPED = "geometry_msgs/msg/TwistStamped"
# On the wall clock, as the simulated one may be waiting for that very publisher.
LOOK_PERIOD = 0.25


class StampedCommands:
    """Passes each TwistStamped on as a Twist on the same topic, for all who listen to that.

    A DDS participant knows a topic by one type only, so this needs a participant of its own. It
    is made once there is such a publisher, as tools refuse a topic that has two types.
    """

    def __init__(self, node: Node, topic: str) -> None:
        self._node, self._topic = node, node.resolve_topic_name(topic)
        self._written = topic
        self._context: Context | None = None
        self._timer = node.create_timer(LOOK_PERIOD, self._look, clock=Clock())

    def _look(self) -> None:
        publishers = self._node.get_publishers_info_by_topic(self._written)
        if any(it.topic_type == STAMPED for it in publishers):
            self._timer.cancel()
            self._listen()

    def _listen(self) -> None:
        node, self._context = self._node, Context()
        arguments = ["tandem", "--ros-args", "--disable-external-lib-logs"]
        self._context.init(arguments, initialize_logging=False)
        self._twists = node.create_publisher(Twist, self._written, qos.STREAM)
        self._ears = rclpy.create_node(
            f"_{node.get_name()}_stamped",
            context=self._context,
            namespace=node.get_namespace(),
            enable_rosout=False,
            start_parameter_services=False,
        )
        self._stamped: Any = self._ears.create_subscription(
            TwistStamped, self._topic, self._pass_on, qos.STREAM
        )
        # It is served as one of the node's own, so that lockstep sees it in the same tick.
        node._subscriptions.append(self._stamped)
        node._wake_executor()

    def _pass_on(self, command: TwistStamped) -> None:
        self._twists.publish(command.twist)

    def close(self) -> None:
        if self._context is not None:
            with suppress(ValueError):
                self._node._subscriptions.remove(self._stamped)
            self._ears.destroy_node()
            self._context.shutdown()
