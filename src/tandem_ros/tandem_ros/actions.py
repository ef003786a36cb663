"""An action server for nodes that never block."""

from typing import Any

from rclpy.action import ActionServer


class SteppedActionServer(ActionServer):  # type: ignore[misc]
    """Starts no task when a goal begins to execute, so none waits for as long as the goal takes."""

    def notify_execute(self, goal_handle: Any, execute_callback: Any) -> None:
        """The node's own callbacks carry the goal out."""

    def send_result(self, goal_handle: Any, result: Any) -> None:
        super().notify_execute(goal_handle, lambda _: result)
