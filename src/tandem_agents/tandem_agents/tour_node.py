"""The node that sends a robot on its tour."""

from tandem_agents.task_node import TaskNode
from tandem_agents.tour import Tour
from tandem_geometry.placement import tour_goals
from tandem_ros.node import NodeSetup


class TourNode(TaskNode):
    """Sends the scenario's goals to navigate_to_pose, and publishes task_events."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        assert setup.robot is not None
        self._tour = Tour(self, tour_goals(self.scenario, setup.robot))

    def take_turn(self) -> None:
        if not self._tour.done:
            self._tour.tick()
