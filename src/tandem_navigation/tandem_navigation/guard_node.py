"""The node through which every velocity command passes on its way to the wheels."""

import math

from geometry_msgs.msg import PoseStamped, Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan

from tandem_core.frames import Pose2
from tandem_geometry.placement import robot_start
from tandem_navigation.guard import Guard
from tandem_navigation.messages import course_of, lidar_mount, scan_of, twist_message, velocity_of
from tandem_navigation.obstacles import Velocity
from tandem_navigation.pose_history import PoseHistory
from tandem_navigation.restraint import Restraint
from tandem_navigation.senses import Senses
from tandem_navigation.warm_up import warm_up_guard
from tandem_ros import convert, qos
from tandem_ros.node import NodeSetup, TandemNode
from tandem_ros.slowdowns import SlowdownTopic
from tandem_ros.world_changes import follow_zones

COMMAND_LIFE = 0.5  # seconds
SMOOTHING = 0.3  # weight of one reading: over a single tick, encoders give a noisy velocity
RECHECK = 0.09  # seconds after which a standing command is checked again


class GuardNode(TandemNode):
    """From `cmd_vel` to `cmd_vel_safe`.

    It works on odometry, so it needs no other node. Where `scan_pose` comes, that takes the drift
    out of what it remembers.
    """

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        assert setup.robot is not None
        self._guard = Guard(self.robot, list(self.scenario.world.keep_out.values()))
        follow_zones(self, self._guard.surroundings.set_zones)
        warm_up_guard(self.robot)
        self._mount = lidar_mount(self.robot)
        self._odometry = PoseHistory()
        self._correction = robot_start(self.scenario, setup.robot)
        self._actual, self._actual_to_the_left = Velocity(), 0.0
        # Radians from straight ahead in which the base is to travel.
        self._course = 0.0
        self._wanted: Velocity | None = None
        self._wanted_at = self._checked_at = -math.inf
        self._safe = self.create_publisher(Twist, "cmd_vel_safe", qos.STREAM)
        self.create_subscription(Odometry, "odom", self._on_odometry, qos.STREAM)
        if self.robot.navigation is not None:
            self.create_subscription(PoseStamped, "scan_pose", self._on_scan_pose, qos.STREAM)
        self.create_subscription(LaserScan, "scan", self._on_scan, qos.STREAM)
        self.follow_commands("cmd_vel", self._on_command)
        Senses(self, self._guard.surroundings, self._pose_at, on_bump=self._pass_on)
        self._restraint = Restraint(self, self._pose_at, self._pass_on)
        self._slowdowns = SlowdownTopic(self, setup.robot, "guard")

    def _pose_at(self, time: float) -> Pose2:
        return self._correction @ self._odometry.at(time)

    def _on_odometry(self, message: Odometry) -> None:
        time = convert.seconds(message.header.stamp)
        self._odometry.add(time, convert.floor_pose(message.pose.pose))
        measured, before = velocity_of(message.twist.twist), self._actual
        self._actual = Velocity(
            before.speed + SMOOTHING * (measured.speed - before.speed),
            before.turn + SMOOTHING * (measured.turn - before.turn),
        )
        sideways = message.twist.twist.linear.y
        self._actual_to_the_left += SMOOTHING * (sideways - self._actual_to_the_left)
        if time - self._checked_at > RECHECK + self.scenario.physics.tick:
            self._pass_on()

    def _on_scan_pose(self, message: PoseStamped) -> None:
        odometry = self._odometry.at(convert.seconds(message.header.stamp))
        self._correction = convert.floor_pose(message.pose) @ odometry.inverse()

    def _on_scan(self, message: LaserScan) -> None:
        if (scan := scan_of(message, self._mount)) is not None:
            self._guard.surroundings.add_scan(scan, self._pose_at(scan.time))
            self._pass_on()

    def _on_command(self, message: Twist) -> None:
        self._wanted, self._wanted_at = velocity_of(message), self.now()
        if self.robot.drive.kind != "differential":
            self._course, self._wanted = course_of(message)
        self._pass_on()

    def _pass_on(self) -> None:
        if self._wanted is None:
            return
        now = self._checked_at = self.now()
        if now - self._wanted_at > COMMAND_LIFE:
            self._wanted, safe, share = None, Velocity(), 1.0
        else:
            # The robot is a disc, so going sideways is going ahead with its front elsewhere.
            facing = self._pose_at(now) @ Pose2(0.0, 0.0, self._course)
            safe = self._guard.limit(self._wanted, now, facing, self._actual_along_course())
            safe, share = self._restraint.limit(now, safe, facing)
            share *= self._guard.yielded
        self._slowdowns.tell(share)
        self._safe.publish(twist_message(safe, self._course))

    def _actual_along_course(self) -> Velocity:
        ahead, left = self._actual.speed, self._actual_to_the_left
        speed = ahead * math.cos(self._course) + left * math.sin(self._course)
        return Velocity(speed, self._actual.turn)
