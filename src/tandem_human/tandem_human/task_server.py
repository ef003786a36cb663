"""Serves the action that gives people tasks, and reports on every task."""

import math
from typing import Any

from rclpy.action import CancelResponse

from tandem_core.errors import InputError
from tandem_human.behaviour.life import Life
from tandem_human.motion.pose_queue import Progress
from tandem_interfaces.action import Perform
from tandem_interfaces.msg import ActionEvent
from tandem_ros import qos
from tandem_ros.actions import SteppedActionServer
from tandem_ros.convert import header
from tandem_ros.node import TandemNode
from tandem_ros.person_actions import PERFORM, actions_of


class TaskServer:
    """A faulty goal is accepted and then aborted, because only a result can say what is wrong."""

    def __init__(self, node: TandemNode, lives: list[Life]) -> None:
        self._scenario, self._lives = node.scenario, {life.name: life for life in lives}
        self._handles: dict[tuple[str, int], Any] = {}
        self._events = node.create_publisher(ActionEvent, "/people/events", qos.COMPLETE)
        self._server = SteppedActionServer(
            node,
            Perform,
            PERFORM,
            lambda _: Perform.Result(),
            handle_accepted_callback=self._on_accepted,
            cancel_callback=self._on_cancel,
        )

    def report(self, person: str, progress: Progress, time: float) -> None:
        self._events.publish(ActionEvent(header=header(time), person=person, **vars(progress)))
        if (handle := self._handles.get((person, progress.task))) is None:
            return
        if progress.state == ActionEvent.STARTED:
            handle.publish_feedback(Perform.Feedback(index=progress.index, action=progress.action))
        elif progress.ends_task:
            del self._handles[person, progress.task]
            done = progress.state == ActionEvent.DONE
            cancelled = progress.state == ActionEvent.CANCELLED and handle.is_cancel_requested
            (handle.succeed if done else handle.canceled if cancelled else handle.abort)()
            result = Perform.Result(
                state=progress.state, reason=progress.reason, missed=progress.missed
            )
            result.actions_done = progress.index + done
            self._server.send_result(handle, result)

    def _on_accepted(self, handle: Any) -> None:
        handle.execute()
        try:
            actions = actions_of(handle.request, self._scenario)
        except InputError as error:
            handle.abort()
            self._server.send_result(
                handle,
                Perform.Result(state=ActionEvent.FAILED, reason=error.cause, missed=math.nan),
            )
        else:
            person = handle.request.person
            self._handles[person, self._lives[person].assign(actions)] = handle

    def _on_cancel(self, handle: Any) -> CancelResponse:
        for (person, task), known in self._handles.items():
            if known == handle:
                self._lives[person].cancel(task)
        return CancelResponse.ACCEPT
