import numpy as np

from tandem_manipulation.constraints import HardConstraint, Robot

LIMIT = 0.1  # metres a second


class SlowTip(HardConstraint):
    """Limits the tip's speed along each axis of the world."""

    def apply(self, robot: Robot) -> None:
        robot.require(robot.jacobian[:3], low=np.full(3, -LIMIT), high=np.full(3, LIMIT))
