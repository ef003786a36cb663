"""Pure pursuit that looks only as far ahead as it can cut the corner safely."""

import math

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_core.scenario.robot import Robot
from tandem_navigation.obstacles import Braking, Obstacles, Velocity

LOOK_AHEAD = (0.9, 0.7, 0.55, 0.4, 0.3, 0.2, 0.12)  # metres along the path, tried in turn
ENOUGH_ROOM = 0.12  # metres to spare that cutting a corner must leave, if the path does
TURN_FIRST = 1.0  # radians off the heading beyond which the robot turns on the spot
TURN_GAIN = 4.0  # 1/s
STEER_WITHIN = 0.45  # metres of travel in which the heading should meet the aim
TIGHT_SPEED = 0.2  # m/s with nothing to spare
SPEED_PER_ROOM = 3.0  # m/s more for each metre to spare


class PathFollower:
    """Turns a path into velocities within the drive's limits."""

    def __init__(self, robot: Robot) -> None:
        self._drive, self._radius = robot.drive, robot.radius
        self._braking = Braking.of(robot)
        self._horizon = self._braking.distance(robot.drive.max_speed) + 0.05
        self.sight = max(LOOK_AHEAD[0], self._horizon) + robot.radius + ENOUGH_ROOM

    def follow(self, path: Array, pose: Pose2, near: Obstacles) -> Velocity:
        """`path` (n, 2) starts beside the robot. `near` is in the robot's frame, out to `sight`."""
        local = pose.inverse().apply(path)
        along = np.cumsum(np.hypot(*np.diff(local, axis=0, prepend=[[0, 0]]).T))
        aim = self._aim(local, along, near)
        bearing, distance = math.atan2(aim[1], aim[0]), max(math.hypot(*aim), 1e-3)
        if abs(bearing) > TURN_FIRST:
            return self.turn(bearing)
        curvature = 2 * math.sin(bearing) / min(distance, STEER_WITHIN)
        room = float(near.room(np.array([(0, 0), aim / distance * 0.15]), self._radius).min())
        speed = min(
            self._drive.max_speed * min(1, 1.4 * (1 - abs(bearing) / TURN_FIRST) + 0.1),
            self._drive.max_turn_rate / max(abs(curvature), 1e-6),
            self._braking.safe_speed(float(along[-1])),
            TIGHT_SPEED + SPEED_PER_ROOM * max(room, 0),
            self.free_speed(Velocity(1, curvature), near),
        )
        on_the_spot = self.turn(bearing).turn
        if speed < 0.03:
            return Velocity(0.0, on_the_spot)
        # When slow, the arc's own turn rate would take too long to face the way.
        return Velocity(speed, max(speed * curvature, 0.6 * on_the_spot, key=abs))

    def turn(self, angle: float) -> Velocity:
        """Turn on the spot, slowing so as not to overshoot `angle`."""
        spin_up = 2 * self._drive.acceleration / self._drive.wheel_separation
        rate = min(
            self._drive.max_turn_rate, TURN_GAIN * abs(angle), math.sqrt(spin_up * abs(angle))
        )
        return Velocity(0.0, math.copysign(rate, angle))

    def free_speed(self, arc: Velocity, near: Obstacles) -> float:
        """The top speed along an arc from which the robot stops short of everything."""
        return self._braking.safe_speed(near.free_travel(arc, self._radius, self._horizon))

    def _aim(self, path: Array, along: Array, near: Obstacles) -> Array:
        """The farthest point of the path to which the straight way is about as roomy."""
        indices = np.minimum(np.searchsorted(along, LOOK_AHEAD), len(path) - 1)
        path_room = near.room(path[: indices[0] + 1], self._radius)
        wanted = np.minimum(np.minimum.accumulate(path_room), ENOUGH_ROOM)[indices] - 0.02
        chords = path[indices, None] * np.linspace(0.15, 1, 8)[:, None]
        chord_room = near.room(chords.reshape(-1, 2), self._radius).reshape(len(indices), -1)
        fine = chord_room.min(axis=1) >= np.maximum(wanted, min(path_room[0], 0) - 0.005)
        return np.asarray(path[indices[fine.argmax() if fine.any() else -1]])
