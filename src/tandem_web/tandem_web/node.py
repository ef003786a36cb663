"""The node behind the web server: it turns requests into goals, and topics into JSON."""

import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from rclpy.action import ActionClient

from tandem_interfaces.action import Perform
from tandem_interfaces.msg import People
from tandem_ros import qos
from tandem_ros.convert import seconds
from tandem_ros.node import NodeSetup, TandemNode
from tandem_ros.person_actions import PERFORM, action_message
from tandem_web.people_api import PeopleApi
from tandem_web.server import Server

# Of metres and quaternions.
_DIGITS = 5


class WebNode(TandemNode):
    """Requests take effect between two ticks, when people have just moved."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        segments = {each.name: [part.name for part in each.segments] for each in setup.figures()}
        self._api = PeopleApi(self.scenario, segments)
        self._server = Server(self.scenario.web.port or 0, self._api.routes())
        # For each running task, the future of its goal's handle.
        self._goals: dict[int, Any] = {}
        self._client = ActionClient(self, Perform, PERFORM)
        self.create_subscription(People, "/people", self._on_people, qos.STREAM)
        print(f"tandem: serving {self._server.address}/api/people", file=sys.stderr, flush=True)

    def close(self) -> None:
        self._server.close(self._api.farewell)

    def _on_people(self, people: People) -> None:
        for person in people.people:
            frame = {
                "person": person.name,
                "time_s": round(seconds(people.header.stamp), 6),
                "activity": person.activity,
                "held": {thing.name: thing.pose.round(_DIGITS).tolist() for thing in person.held},
                "poses": np.round(person.segment_poses, _DIGITS).reshape(-1, 7).tolist(),
            }
            self._hand_over(self._api.update_person, frame)
        while not self._api.orders.empty() and self._client.server_is_ready():
            order = self._api.orders.get()
            if order.actions:
                goal = Perform.Goal(
                    person=order.person, actions=list(map(action_message, order.actions))
                )
                sent = self._client.send_goal_async(goal, partial(self._on_feedback, order.task))
                self._goals[order.task] = sent
                sent.add_done_callback(partial(self._on_accepted, order.task))
            elif order.task in self._goals:
                self._goals[order.task].add_done_callback(
                    lambda it: it.result().cancel_goal_async()
                )

    def _on_accepted(self, task: int, sent: Any) -> None:
        sent.result().get_result_async().add_done_callback(partial(self._on_result, task))

    def _on_feedback(self, task: int, message: Any) -> None:
        if task in self._goals:
            changes = {"actions_done": message.feedback.index, "action": message.feedback.action}
            self._hand_over(self._api.update_task, task, changes)

    def _on_result(self, task: int, answered: Any) -> None:
        del self._goals[task]
        result = answered.result().result
        changes = {
            "state": result.state,
            "actions_done": result.actions_done,
            "reason": result.reason,
            "missed_m": None if math.isnan(result.missed) else round(result.missed, _DIGITS),
        }
        self._hand_over(self._api.update_task, task, changes)

    def _hand_over(self, method: Callable[..., None], *arguments: Any) -> None:
        self._server.loop.call_soon_threadsafe(method, *arguments)
