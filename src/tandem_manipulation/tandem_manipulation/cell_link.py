"""Connects a cell to its arms' topics and actions."""

import math
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped, Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool

from tandem_interfaces.msg import TrackedObjects
from tandem_manipulation.cell import Cell
from tandem_manipulation.mobile_cell import MobileCell
from tandem_manipulation.servers import arm_servers
from tandem_manipulation.unit import Unit
from tandem_ros import qos
from tandem_ros.convert import floats, floor_pose, seconds, stamp
from tandem_ros.node import TandemNode
from tandem_ros.slowdowns import SlowdownTopic
from tandem_ros.tracking import sighting_of, tracker_topic

MOST_TICKS_CAUGHT_UP = 10
# Metres and radians per second above which a base moves.
ROLLING, TURNING = 0.01, 0.02


class CellLink:
    """Takes a step whenever every arm has sent new joint states."""

    def __init__(self, node: TandemNode, cell: Cell, events: Any) -> None:
        self._cell = cell
        self._servers = [it for arm in cell.units for it in arm_servers(node, cell, arm, events)]
        self._commands = {
            arm: node.create_publisher(JointState, f"/{arm}/joint_commands", qos.STREAM)
            for arm in cell.units
        }
        self._messages = {
            arm: JointState(name=it.arm.chain.joints) for arm, it in cell.units.items()
        }
        self._grips: dict[str, tuple[float, float | None]] = {}
        self._read_at = dict.fromkeys(cell.units, 0.0)
        node.create_subscription(TrackedObjects, tracker_topic(None), self.on_tracked, qos.STREAM)
        for arm, unit in cell.units.items():
            listener = partial(self._on_joints, unit)
            node.create_subscription(JointState, f"/{arm}/joint_states", listener, qos.STREAM)

    def on_tracked(self, message: TrackedObjects) -> None:
        if (seen := sighting_of(message, self._cell.time)) is not None:
            self._cell.belief.take_in(seen)

    def after_step(self) -> None:
        """Once the commands have gone out."""

    def _on_joints(self, unit: Unit, state: JointState) -> None:
        zeros = [0.0] * len(state.name)
        values = zip(state.position, state.velocity or zeros, state.effort or zeros, strict=False)
        named = zip(state.name, values, strict=False)
        unit.read({name: it for name, it in named if math.isfinite(sum(it))})
        self._read_at[unit.name] = seconds(state.header.stamp)
        cell, now = self._cell, min(self._read_at.values())
        if (ticks := round((now - cell.time) / cell.dt)) < 1:
            return
        for late in reversed(range(min(ticks, MOST_TICKS_CAUGHT_UP))):
            cell.step(now - late * cell.dt)
            for server in self._servers:
                server.report()
        for each in cell.units.values():
            self._command(each, now + cell.dt)
        self.after_step()

    def _command(self, unit: Unit, due: float) -> None:
        command = self._messages[unit.name]
        command.header.stamp = stamp(due)
        field = {"torque": "effort"}.get(unit.spec.control, unit.spec.control)
        setattr(command, field, floats(unit.command()))
        if field == "position":
            command.velocity = floats(self._cell.pace * unit.robot.velocities)
        self._commands[unit.name].publish(command)
        fingers, grip = unit.arm.fingers, (unit.opening, unit.grip_effort)
        if self._grips.setdefault(unit.name, grip) != grip:
            self._grips[unit.name] = grip
            command = JointState(header=command.header, name=[it.joint.name for it in fingers])
            command.position = [finger.at(unit.opening) for finger in fingers]
            command.effort = [unit.grip_effort or finger.effort for finger in fingers]
            self._commands[unit.name].publish(command)


class MobileLink(CellLink):
    """Also follows the base, and says on `folded` whether that may drive."""

    def __init__(self, node: TandemNode, cell: MobileCell, events: Any) -> None:
        super().__init__(node, cell, events)
        self._mobile, robot, listen = cell, cell.mount.name, node.create_subscription
        self._slowdowns = SlowdownTopic(node, robot, "arm")
        self._folded = node.create_publisher(Bool, f"/{cell.unit.name}/folded", qos.LATCHED)
        self._was_folded: bool | None = None
        listen(Odometry, f"/{robot}/odom", self._on_odometry, qos.STREAM)
        listen(PoseStamped, f"/{robot}/pose", self._on_pose, qos.STREAM)
        listen(TrackedObjects, tracker_topic(robot), self._on_own_tracker, qos.STREAM)
        listen(Twist, f"/{robot}/cmd_vel", self._on_wish, qos.STREAM)

    def on_tracked(self, message: TrackedObjects) -> None:
        if (seen := sighting_of(message, self._cell.time, with_objects=False)) is not None:
            self._mobile.mount.people.take_in(seen, is_own=False)

    def after_step(self) -> None:
        self._slowdowns.tell(self._mobile.held_back)
        if (is_folded := self._mobile.is_folded) != self._was_folded:
            self._was_folded = is_folded
            self._folded.publish(Bool(data=is_folded))

    def _on_own_tracker(self, message: TrackedObjects) -> None:
        if (seen := sighting_of(message, self._cell.time)) is not None:
            self._mobile.see(seen)

    def _on_odometry(self, odometry: Odometry) -> None:
        twist = odometry.twist.twist
        is_moving = abs(twist.linear.x) > ROLLING or abs(twist.angular.z) > TURNING
        self._mobile.mount.feel(seconds(odometry.header.stamp), is_moving)

    def _on_pose(self, pose: PoseStamped) -> None:
        self._mobile.mount.locate(floor_pose(pose.pose))

    def _on_wish(self, twist: Twist) -> None:
        if twist.linear.x or twist.linear.y or twist.angular.z:
            self._mobile.make_ready_to_drive()
