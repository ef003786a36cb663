"""A navigator of your own: it heads for the goal through the gaps that the lidar sees.

With --lockstep it also acknowledges each tick, so that the run waits for it and repeats.
"""

import math
import sys
from contextlib import suppress

import numpy as np
import rclpy
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from rclpy.action import ActionServer, CancelResponse
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.task import Future
from sensor_msgs.msg import LaserScan

from nav2_msgs.action import NavigateToPose
from tandem_interfaces.msg import Tick, TickAck

HALF_WIDTH, SIGHT, TOP_SPEED, ARRIVED = 0.6, 1.5, 0.45, 0.15


class MyNavigator(Node):
    def __init__(self) -> None:
        super().__init__("my_navigator", namespace="robot")
        self.pose = self.goal = self.arrival = None
        self.commands = self.create_publisher(TwistStamped, "cmd_vel", 10)
        self.create_subscription(PoseStamped, "pose", self.on_pose, 10)
        self.create_subscription(LaserScan, "scan", self.on_scan, 10)
        self.scan = None
        self.server = ActionServer(
            self,
            NavigateToPose,
            "navigate_to_pose",
            self.navigate,
            cancel_callback=lambda _: CancelResponse.REJECT,
        )

    def on_pose(self, message: PoseStamped) -> None:
        self.pose = message.pose

    def on_scan(self, message: LaserScan) -> None:
        self.scan = message

    async def navigate(self, handle) -> NavigateToPose.Result:
        self.goal, self.arrival = handle.request.pose.pose.position, Future()
        await self.arrival
        handle.succeed()
        return NavigateToPose.Result()

    def steer(self) -> bool:
        """Answers a new scan with one command. False if there was nothing to do."""
        if None in (self.scan, self.pose, self.goal):
            return False
        scan, self.scan = self.scan, None
        east, north = self.goal.x - self.pose.position.x, self.goal.y - self.pose.position.y
        yaw = 2 * math.atan2(self.pose.orientation.z, self.pose.orientation.w)
        command = TwistStamped(header=scan.header)
        if (distance := math.hypot(east, north)) < ARRIVED:
            self.goal = None
            self.arrival.set_result(None)
        else:
            heading = open_heading(scan, math.atan2(north, east) - yaw, min(distance, SIGHT))
            command.twist.angular.z = 2 * heading
            command.twist.linear.x = min(TOP_SPEED, distance) * max(math.cos(heading), 0) ** 2
        self.commands.publish(command)
        return True


def open_heading(scan: LaserScan, wanted: float, sight: float) -> float:
    """The heading that best trades free way ahead against a detour from `wanted`."""
    ranges = np.minimum(scan.ranges, scan.range_max)
    headings = np.radians(np.arange(-180, 180, 5))
    off = scan.angle_min + scan.angle_increment * np.arange(len(ranges)) - headings[:, None]
    ahead, aside = ranges * np.cos(off), np.abs(ranges * np.sin(off))
    free = np.where((ahead > 0.2) & (aside < HALF_WIDTH), ahead, sight).clip(max=sight).min(axis=1)
    return float(headings[np.argmax(3 * free / sight + np.cos(headings - wanted))])


def run_freely(node: MyNavigator) -> None:
    while True:
        rclpy.spin_once(node)
        node.steer()


def run_in_lockstep(node: MyNavigator) -> None:
    ticks, passed_on = [], []
    node.create_subscription(Twist, "cmd_vel_safe", passed_on.append, 10)
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    node.create_subscription(Tick, "/tick", lambda it: ticks.append(it.tick), latched)
    acks = node.create_publisher(TickAck, "/tick_ack", 10)
    executor = rclpy.get_global_executor()
    executor.add_node(node)

    def serve_all_that_is_ready() -> None:
        with suppress(rclpy.executors.TimeoutException):
            while True:
                executor.wait_for_ready_callbacks(timeout_sec=0)[0]()

    # What is published before the run has found us would be lost.
    while not (node.commands.get_subscription_count() and acks.get_subscription_count()):
        executor.spin_once(0.05)
    while True:
        while not ticks:
            executor.spin_once()
        serve_all_that_is_ready()
        passed_on.clear()
        if node.steer():
            # The guard's answer shows that the command is there, and cannot be overtaken.
            while not passed_on:
                executor.spin_once()
            serve_all_that_is_ready()
        acks.publish(TickAck(node="robot/my_navigator", tick=ticks.pop()))


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        (run_in_lockstep if "--lockstep" in sys.argv else run_freely)(MyNavigator())
