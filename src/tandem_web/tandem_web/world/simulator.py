"""The simulator's services, as the answers to requests."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from gazebo_msgs.msg import EntityState
from gazebo_msgs.srv import DeleteEntity, SetEntityState, SpawnEntity
from tandem_core.frames import Array
from tandem_rdf.http import Message, Refusal
from tandem_ros.convert import pose_message
from tandem_web.resources import DONE, Respond
from tandem_web.world.poses import Model


class Simulator:
    """Each request responds when its tick has been stepped."""

    def __init__(self, node: Node, models: dict[str, Model]) -> None:
        self._node, self._models = node, models
        self._clients = {
            kind: node.create_client(kind, name)
            for kind, name in (
                (SpawnEntity, "/spawn_entity"),
                (DeleteEntity, "/delete_entity"),
                (SetEntityState, "/set_entity_state"),
            )
        }
        # Two writes in one tick, of a position and an orientation, must both hold.
        self._bound_for: dict[str, Array] = {}

    def move(self, name: str, span: slice, values: Array, respond: Respond) -> None:
        row = self._bound_for.get(name, self._models[name].pose.row).copy()
        row[span] = values

        def answer(response: Message) -> None:
            self._bound_for.pop(name, None)
            respond(response)

        state = EntityState(name=name, pose=pose_message(row))
        self.call(SetEntityState, SetEntityState.Request(state=state), answer, lambda: DONE)
        self._bound_for[name] = row

    def call(self, kind: Any, request: Any, respond: Respond, then: Callable[[], Message]) -> None:
        if not self._clients[kind].service_is_ready():
            raise Refusal(503, "this run has no simulator")

        def answered(future: Any) -> None:
            result = future.result()
            cause = getattr(result, "status_message", "") or "the simulator refused it"
            respond(then() if result.success else Refusal(409, cause).response())

        self._clients[kind].call_async(request).add_done_callback(answered)
