"""The base class of every node, which both runners build in the same way."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from geometry_msgs.msg import Twist
from rclpy.node import Node
from rclpy.parameter import Parameter

from tandem_core.random_streams import random_stream
from tandem_core.scenario import Scenario
from tandem_core.scenario.robot import Robot
from tandem_geometry.figure import Figure
from tandem_ros import qos
from tandem_ros.stamped_commands import StampedCommands


@dataclass(frozen=True)
class NodeSetup:
    """What a runner hands to a node.

    `robot` is the robot that the node belongs to, and its namespace. `figures` builds the bodies
    of the people who are present: ground truth, for the simulator and the recorder only.
    `meanwhile` is work that the simulator may call once, while it waits for its world to load.
    """

    scenario: Scenario
    name: str
    out: Path
    lockstep: bool
    robot: str | None = None
    figures: Callable[[], tuple[Figure, ...]] = tuple
    meanwhile: Callable[[], None] | None = None


class TandemNode(Node):
    """A node on simulated time that never blocks."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(
            setup.name,
            namespace=setup.robot or "",
            parameter_overrides=[Parameter("use_sim_time", value=True)],
            # Every idle service slows each of the lockstep executor's waits.
            start_parameter_services=not setup.lockstep,
        )
        self.setup = setup
        self.scenario = setup.scenario
        self._stamped: list[StampedCommands] = []

    @property
    def robot(self) -> Robot:
        """The robot that this node belongs to."""
        assert self.setup.robot is not None
        return self.scenario.robots[self.setup.robot]

    def frame(self, link: str) -> str:
        """The tf name of one of this robot's frames."""
        return self.robot.names.frame(str(self.setup.robot), link)

    def follow_commands(self, topic: str, callback: Callable[[Twist], None]) -> None:
        """Subscribe to velocity commands, which others may send as Twist or as TwistStamped."""
        self.create_subscription(Twist, topic, callback, qos.STREAM)
        self._stamped.append(StampedCommands(self, topic))

    def destroy_node(self) -> None:
        for stamped in self._stamped:
            stamped.close()
        super().destroy_node()

    def now(self) -> float:
        """Simulated seconds since the run began."""
        return float(self.get_clock().now().nanoseconds) * 1e-9

    def random(self, purpose: str) -> np.random.Generator:
        """A new stream that belongs to this node and this purpose."""
        return random_stream(self.scenario.seed, f"{self.get_fully_qualified_name()}/{purpose}")

    def close(self) -> None:
        """Called once when the run ends, however it ends, to store what should be kept."""
