"""What the nodes of all tasks share: driving by navigate_to_pose, and task events."""

from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Point
from rclpy.action import ActionClient

from nav2_msgs.action import NavigateToPose
from tandem_agents.ports import Progress
from tandem_core.frames import Array
from tandem_interfaces.msg import TaskEvent
from tandem_ros import convert, qos
from tandem_ros.node import NodeSetup, TandemNode

_PERIOD = 0.1  # seconds between a task's turns


class TaskNode(TandemNode):
    """A `Driver` over ROS, which gives its task a turn ten times a second."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        self._events = self.create_publisher(TaskEvent, "task_events", qos.COMPLETE)
        self._navigator = ActionClient(self, NavigateToPose, "navigate_to_pose")
        self._progress = Progress.IDLE
        self._unsent: Array | None = None
        self._accepted: Any = None
        # Replies about a goal that has since been stopped or replaced carry an older number.
        self._goal_number = 0
        self.create_timer(_PERIOD, self._on_timer)

    def take_turn(self) -> None:
        raise NotImplementedError

    def report(self, kind: str, text: str, place: Array | None = None) -> None:
        position = Point() if place is None else Point(x=float(place[0]), y=float(place[1]))
        header = convert.header(self.now())
        self._events.publish(TaskEvent(header=header, kind=kind, text=text, position=position))

    def drive_to(self, goal: Array) -> None:
        self.stop()
        self._progress, self._unsent = Progress.DRIVING, goal
        self._send_when_served()

    def stop(self) -> None:
        if self._accepted is not None:
            self._accepted.cancel_goal_async()
        self._goal_number += 1
        self._progress, self._unsent, self._accepted = Progress.IDLE, None, None

    def progress(self) -> Progress:
        return self._progress

    def _on_timer(self) -> None:
        self._send_when_served()
        self.take_turn()

    def _send_when_served(self) -> None:
        if self._unsent is None or not self._navigator.server_is_ready():
            return
        goal = NavigateToPose.Goal()
        goal.pose.header = convert.header(self.now())
        goal.pose.pose.position = Point(x=float(self._unsent[0]), y=float(self._unsent[1]))
        goal.pose.pose.orientation.w = 0.0  # all zero: any final heading
        self._unsent = None
        reply = self._navigator.send_goal_async(goal)
        reply.add_done_callback(partial(self._on_reply, self._goal_number))

    def _on_reply(self, number: int, reply: Any) -> None:
        handle = reply.result()
        if number != self._goal_number:
            if handle.accepted:
                handle.cancel_goal_async()
        elif handle.accepted:
            self._accepted = handle
            handle.get_result_async().add_done_callback(partial(self._on_result, number))
        else:
            self._progress = Progress.FAILED

    def _on_result(self, number: int, result: Any) -> None:
        if number == self._goal_number:
            arrived = result.result().status == GoalStatus.STATUS_SUCCEEDED
            self._progress = Progress.ARRIVED if arrived else Progress.FAILED
            self._accepted = None
