"""The node that serves navigate_to_pose and approach."""

import math
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped, Twist
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.action import CancelResponse, GoalResponse
from rclpy.duration import Duration
from sensor_msgs.msg import LaserScan

from nav2_msgs.action import NavigateToPose
from tandem_core.frames import Pose2
from tandem_geometry.base_urdf import FOOTPRINT, base_urdf
from tandem_interfaces.action import Approach
from tandem_navigation.goals import goal_fault, trip_of
from tandem_navigation.messages import lidar_mount, scan_of, twist_message
from tandem_navigation.navigator import SENSOR_PATIENCE, Navigator, Outcome, Trip
from tandem_navigation.obstacles import Velocity
from tandem_navigation.pose_history import SAME_TIME, PoseHistory
from tandem_navigation.restraint import Restraint
from tandem_navigation.scan import Scan
from tandem_navigation.senses import Senses
from tandem_navigation.warm_up import warm_up_navigator
from tandem_ros import convert, qos
from tandem_ros.actions import SteppedActionServer
from tandem_ros.node import NodeSetup, TandemNode
from tandem_ros.slowdowns import SlowdownTopic
from tandem_ros.world_changes import follow_zones

CONTROL_PERIOD = 0.1  # seconds
FEEDBACK_PERIOD = 0.5  # seconds
SCAN_POSE_WAIT = 0.07  # seconds; after that a scan is placed by `pose` alone
HELD = 0.5  # the share of its speed below which a robot that people slow is not stuck
PLAN_STRIDE = 6  # of the plan's points, every so many are published

# Nav2's codes on Kilted. They are spelled out because Jazzy's message has no names for them.
UNKNOWN, TF_ERROR, TIMEOUT = 9000, 9002, 9003
ERROR_CODES = {
    Outcome.NO_PATH: UNKNOWN,
    Outcome.STUCK: TIMEOUT,
    Outcome.TOO_LONG: TIMEOUT,
    Outcome.BLIND: TF_ERROR,
}


class NavigatorNode(TandemNode):
    """Drives to one goal at a time by `cmd_vel`. A new goal takes the place of the old one."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        self._navigator = Navigator(self.robot, list(self.scenario.world.keep_out.values()))
        follow_zones(self, self._navigator.surroundings.set_zones)
        warm_up_navigator(self.robot)
        self._mount = lidar_mount(self.robot)
        self._own_frames = [self.frame(it) for it in (base_urdf(self.robot).root, FOOTPRINT)]
        self._poses = PoseHistory()
        self._scan: Scan | None = None
        self._trip: Trip | None = None
        self._handle: Any = None
        self._matched_at = self._driven_at = self._feedback_at = -math.inf
        self._commands = self.create_publisher(Twist, "cmd_vel", qos.STREAM)
        self._plans = self.create_publisher(Path, "plan", qos.STREAM)
        self.create_subscription(OccupancyGrid, "map", self._on_map, qos.LATCHED)
        self.create_subscription(LaserScan, "scan", self._on_scan, qos.STREAM)
        self.create_subscription(PoseStamped, "scan_pose", self._on_scan_pose, qos.STREAM)
        self.create_subscription(PoseStamped, "pose", self._on_pose, qos.STREAM)
        Senses(self, self._navigator.surroundings, self._poses.at)
        self.create_timer(1.0, self._check_poses_come)
        self._restraint = Restraint(self, self._poses.at)
        self._slowdowns = SlowdownTopic(self, str(setup.robot), "navigator")
        self._servers = {
            kind: SteppedActionServer(
                self,
                kind,
                name,
                lambda _, kind=kind: kind.Result(),
                goal_callback=self._on_goal,
                handle_accepted_callback=self._on_accepted,
                cancel_callback=self._on_cancel,
            )
            for kind, name in ((NavigateToPose, "navigate_to_pose"), (Approach, "approach"))
        }

    def _on_map(self, message: OccupancyGrid) -> None:
        if len(message.data) and message.info.resolution > 0:
            self._navigator.set_map(convert.occupancy_map(message))

    def _on_scan(self, message: LaserScan) -> None:
        self._place_scan()
        self._scan = scan_of(message, self._mount)

    def _on_scan_pose(self, message: PoseStamped) -> None:
        self._matched_at = convert.seconds(message.header.stamp)
        self._poses.add(self._matched_at, convert.floor_pose(message.pose))

    def _on_pose(self, message: PoseStamped) -> None:
        time, pose = convert.seconds(message.header.stamp), convert.floor_pose(message.pose)
        self._poses.add(time, pose)
        due = time - self._driven_at > CONTROL_PERIOD + SAME_TIME
        if (scan := self._scan) and (
            self._matched_at >= scan.time or time > scan.time + SCAN_POSE_WAIT
        ):
            self._place_scan()
            due = True
        if self._trip is None:
            return
        if self._handle.is_cancel_requested:
            self._end(self._handle.canceled)
        elif due:
            self._drive(self._trip, time, pose)

    def _place_scan(self) -> None:
        if self._scan is not None and self._poses.reaches(self._scan.time):
            self._navigator.add_scan(self._scan, self._poses.at(self._scan.time))
        self._scan = None

    def _on_goal(self, request: Any) -> GoalResponse:
        if (fault := goal_fault(request, *self._own_frames)) is None:
            return GoalResponse.ACCEPT
        self.get_logger().warning(f"A goal was refused: {fault}")
        return GoalResponse.REJECT

    def _on_accepted(self, handle: Any) -> None:
        if self._trip is not None and self._handle.is_cancel_requested:
            self._end(self._handle.canceled)
        elif self._trip is not None:
            self._end(self._handle.abort, UNKNOWN, "a newer goal took its place", stop=False)
        now = self.now()
        self._trip = trip_of(handle.request, self._poses.at(now), self.robot.radius, now)
        self._handle, self._driven_at = handle, -math.inf
        handle.execute()

    def _on_cancel(self, handle: Any) -> CancelResponse:
        # The goal's state changes only after this returns; the robot need not wait for that.
        if self._trip is not None and handle == self._handle:
            self._commands.publish(twist_message(Velocity()))
        return CancelResponse.ACCEPT

    def _check_poses_come(self) -> None:
        if self._trip is None:
            return
        if self._handle.is_cancel_requested:
            self._end(self._handle.canceled)
        elif self.now() - max(self._driven_at, self._trip.began) > SENSOR_PATIENCE:
            self._end(self._handle.abort, TF_ERROR, Outcome.BLIND.value)

    def _drive(self, trip: Trip, time: float, pose: Pose2) -> None:
        self._driven_at, old_plan = time, trip.plan
        self._navigator.berths = self._restraint.berths(time)
        velocity = self._navigator.drive(trip, time, pose)
        self._slowdowns.tell(self._navigator.yielded)
        if self._restraint.waits_for_arm or self._restraint.limit(time, velocity)[1] < HELD:
            trip.watchdog.restart(time, pose)
        if trip.outcome is Outcome.ARRIVED:
            self._end(self._handle.succeed)
        elif trip.outcome is not None:
            self._end(self._handle.abort, ERROR_CODES[trip.outcome], trip.outcome.value)
        else:
            self._commands.publish(twist_message(velocity))
            if trip.plan is not old_plan:
                self._publish_plan(trip, time)
            if time - self._feedback_at >= FEEDBACK_PERIOD:
                self._publish_feedback(trip, time, pose)

    def _publish_plan(self, trip: Trip, time: float) -> None:
        points = np.concatenate([trip.path[:-1:PLAN_STRIDE], trip.path[-1:]])
        steps = np.diff(points, axis=0, append=points[-1:])
        yaws = np.arctan2(steps[:, 1], steps[:, 0])
        yaws[-1:] = yaws[-2:][:1] if trip.yaw is None else trip.yaw
        header = convert.header(time)
        poses = [
            PoseStamped(header=header, pose=convert.pose_message(Pose2(*row)))
            for row in np.column_stack([points, yaws]).tolist()
        ]
        self._plans.publish(Path(header=header, poses=poses))

    def _publish_feedback(self, trip: Trip, time: float, pose: Pose2) -> None:
        self._feedback_at = time
        if trip.standoff is not None:
            self._handle.publish_feedback(Approach.Feedback(distance_remaining=trip.remaining))
            return
        time_left = trip.remaining / self.robot.drive.max_speed
        self._handle.publish_feedback(
            NavigateToPose.Feedback(
                current_pose=convert.pose_stamped(pose, time),
                navigation_time=Duration(seconds=max(time - trip.began, 0)).to_msg(),
                estimated_time_remaining=Duration(seconds=time_left).to_msg(),
                number_of_recoveries=trip.watchdog.recoveries,
                distance_remaining=trip.remaining,
            )
        )

    def _end(self, conclude: Any, code: int = 0, reason: str = "", stop: bool = True) -> None:
        """Put the goal into its last state with `conclude`, and send the result."""
        if stop:
            self._commands.publish(twist_message(Velocity()))
        conclude()
        kind = Approach if isinstance(self._handle.request, Approach.Goal) else NavigateToPose
        result = kind.Result(error_code=code, error_msg=reason)
        self._servers[kind].send_result(self._handle, result)
        self._slowdowns.tell(1.0)
        self._trip = self._handle = None
