"""The constraints through which motion generators and expected impacts reach the QP controller."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.arm_controller import ImpactBounds
from tandem_geometry.arms import dynamics, kinematics
from tandem_manipulation.impacts.flows import Flow
from tandem_manipulation.planning.constraint import HardConstraint, SoftConstraint
from tandem_manipulation.planning.robot import Robot
from tandem_manipulation.planning.soft import GOAL_GAIN, TURN_LENGTH

TIP_ACCELERATION = 4.0  # metres per second squared
RAMP = 0.17  # seconds in which a joint may get from rest to its speed
# Of a joint's speed limit, per second: a little under the hard limit, so that ways stay straight.
JOINT_ACCELERATION = 0.95 / RAMP
_SCALE = np.repeat([1.0, TURN_LENGTH], 3)


def _towards(now: Array, wanted: Array, most: float) -> Array:
    change = wanted - now
    size = math.sqrt(change @ change)
    return wanted if size <= most else now + change * (most / size)


@dataclass(eq=False)
class TipFlow(SoftConstraint):
    """The tip follows a flow over its shift and turn from the 4x4 `goal`."""

    goal: Array
    flow: Flow
    # That of the step before, with which the robot's velocities were chosen.
    _jacobian: Array | None = None

    def offset(self, robot: Robot) -> Array:
        error = kinematics.goal_error(robot.tip, self.goal, kinematics.POSE, robot.jacobian)[0]
        return np.asarray(-_SCALE * error)

    def apply(self, robot: Robot) -> None:
        jacobian = _SCALE[:, None] * robot.jacobian
        now = (jacobian if self._jacobian is None else self._jacobian) @ robot.velocities
        self._jacobian, wanted = jacobian, self.flow(self.offset(robot))
        robot.pull(jacobian, _towards(now, wanted, TIP_ACCELERATION * robot.dt), GOAL_GAIN)


@dataclass(eq=False)
class JointFlow(SoftConstraint):
    """The joints follow a flow over their offsets from `goal`, each divided by its speed limit."""

    goal: Array
    flow: Flow

    def offset(self, robot: Robot) -> Array:
        return np.asarray((robot.positions - self.goal) / robot.speeds)

    def apply(self, robot: Robot) -> None:
        now, wanted = robot.velocities / robot.speeds, self.flow(self.offset(robot))
        change = wanted - now
        change /= max(np.abs(change).max() / (JOINT_ACCELERATION * robot.dt), 1.0)
        robot.pull(np.eye(len(now)), (now + change) * robot.speeds, GOAL_GAIN)


@dataclass(eq=False)
class ImpactLimits(HardConstraint):
    """Bounds the tip's speed along `direction`, where it is about to meet something that holds.

    The impulse, the jump of each joint's velocity and the mean torque during the impact all grow
    in proportion to that speed, so each bound is linear in the velocities.
    """

    direction: Array
    bounds: ImpactBounds

    def predict(self, robot: Robot) -> tuple[Array, Array]:
        """The joints' jumps in velocity and their torques, for each m/s of the tip."""
        row, dofs = self.direction @ robot.jacobian[:3], len(robot.positions)
        yielding = np.linalg.solve(
            dynamics.mass_matrix(robot.chain.bodies, robot.frames, dofs), row
        )
        impulse = (1 + self.bounds.restitution) / max(float(row @ yielding), 1e-9)
        return -impulse * yielding, impulse * row / self.bounds.impact_time

    def apply(self, robot: Robot) -> None:
        (jumps, torques), chain, bounds = self.predict(robot), robot.chain, self.bounds
        still, row = np.zeros(len(jumps)), self.direction @ robot.jacobian[:3]
        holding = np.abs(dynamics.efforts(chain.bodies, robot.frames, still, still))
        spare = np.maximum(bounds.torque_share * chain.effort - holding, 1e-3)
        load = np.abs([jumps / bounds.velocity_jump, torques / spare]).max()
        robot.require(row, high=1 / max(float(load), 1e-9))
        after = np.eye(len(jumps)) + np.outer(jumps, row)
        robot.require(after, -chain.speed, chain.speed)
