"""What a robot's own electronics do: wheel and head servos, encoders and sensor noise."""

import math
from dataclasses import replace

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_core.random_streams import random_stream
from tandem_sim.physics import Frame, Physics
from tandem_sim.scene import RobotBody

COMMAND_TIMEOUT = 0.5
# The head looks this far down at the start, to see what is low on the floor ahead.
START_TILT = 0.5
POSITION_GAIN = 30.0
FASTEST_JOINT = 3.0


class RobotDriver:
    """Wheels follow a velocity command; every other joint holds a position."""

    def __init__(self, body: RobotBody, physics: Physics, step: float, seed: int) -> None:
        self.body = body
        self.name = body.name
        self._physics, self._step = physics, step
        self._drive = body.spec.drive
        self._wheels = (self._drive.left_joint, self._drive.right_joint)
        self._joints = {joint.name: joint for joint in body.urdf.movable_joints()}
        # Wheels whose axis points to the right turn backwards for a positive velocity.
        self._senses = [
            math.copysign(1, (body.urdf.link_pose(joint.child)[:3, :3] @ joint.axis)[1])
            for joint in (self._joints[wheel] for wheel in self._wheels)
        ]
        self._targets = {
            name: 0.0
            for name, joint in self._joints.items()
            # Any other joint that turns without end is a caster, and swivels freely.
            if name not in self._wheels and (joint.kind != "continuous" or name in self._head())
        }
        if body.spec.camera:
            self.aim(body.spec.camera.tilt_joint, START_TILT)
        self._wanted, self._speeds, self._time_left = [0.0, 0.0], [0.0, 0.0], 0.0
        self._random = {
            kind: random_stream(seed, f"{self.name}/{kind}")
            for kind in ("odometry", "scan", "color", "depth")
        }
        self._grain: dict[str, Array] = {}
        self.positions = self._read_joints()
        self.odometry = Pose2()
        self.speed = self.turn_rate = 0.0

    def _head(self) -> tuple[str, ...]:
        camera = self.body.spec.camera
        return (camera.pan_joint, camera.tilt_joint) if camera else ()

    def command(self, speed: float, turn_rate: float) -> None:
        """Drive at m/s and rad/s. Beyond the limits both shrink alike, which keeps the curve."""
        if not (math.isfinite(speed) and math.isfinite(turn_rate)):
            speed = turn_rate = 0.0
        drive = self._drive
        excess = max(1.0, abs(speed) / drive.max_speed, abs(turn_rate) / drive.max_turn_rate)
        half = turn_rate / excess * drive.wheel_separation / 2
        self._wanted = [speed / excess - half, speed / excess + half]
        self._time_left = COMMAND_TIMEOUT

    def aim(self, joint: str, position: float) -> None:
        """Send a joint to a position within its limits. Unknown joints and NaN are ignored."""
        if joint in self._targets and math.isfinite(position):
            limits = self._joints[joint]
            self._targets[joint] = min(max(position, limits.lower), limits.upper)

    def servo(self) -> None:
        """Run before each physics step."""
        self._time_left -= self._step
        wanted = self._wanted if self._time_left > 0 else (0.0, 0.0)
        changes = [goal - speed for goal, speed in zip(wanted, self._speeds, strict=True)]
        excess = max(1.0, *(abs(c) / (self._drive.acceleration * self._step) for c in changes))
        for side, wheel in enumerate(self._wheels):
            self._speeds[side] += changes[side] / excess
            spin = self._senses[side] * self._speeds[side] / self._drive.wheel_radius
            self._physics.drive_joint(self.name, wheel, spin)
        gain = min(POSITION_GAIN, 1 / self._step)
        for joint, target in self._targets.items():
            fastest = min(self._joints[joint].velocity, FASTEST_JOINT)
            error = target - self._physics.joint_position(self.name, joint)
            self._physics.drive_joint(self.name, joint, min(max(gain * error, -fastest), fastest))

    def read_encoders(self, elapsed: float) -> None:
        """Update `positions`, and integrate the wheels' noisy travel into `odometry`."""
        before, self.positions = self.positions, self._read_joints()
        travels = []
        for wheel, sense in zip(self._wheels, self._senses, strict=True):
            travel = sense * (self.positions[wheel] - before[wheel]) * self._drive.wheel_radius
            spread = self._drive.odometry_noise * math.sqrt(abs(travel))
            travels.append(travel + spread * self._random["odometry"].standard_normal())
        left, right = travels
        forward, turn = (left + right) / 2, (right - left) / self._drive.wheel_separation
        self.odometry @= Pose2(forward * math.cos(turn / 2), forward * math.sin(turn / 2), turn)
        self.speed, self.turn_rate = forward / elapsed, turn / elapsed

    def _read_joints(self) -> dict[str, float]:
        return {joint: self._physics.joint_position(self.name, joint) for joint in self._joints}

    def with_noise(self, frame: Frame) -> Frame:
        """The frame as the real sensor would give it."""
        spec, data = self.body.spec, frame.data
        if frame.kind == "scan":
            assert spec.lidar is not None
            noise = self._random["scan"].normal(0, spec.lidar.noise, data.shape)
            return replace(frame, data=(data + noise).astype(np.float32))
        assert spec.camera is not None
        if frame.kind == "depth":
            grain = self._next_grain(frame, spec.camera.depth_noise, np.float32)
            return replace(
                frame, data=data + grain * np.minimum(np.abs(data), spec.camera.range) ** 2
            )
        grain = self._next_grain(frame, spec.camera.color_noise, np.int16)
        return replace(frame, data=np.clip(data + grain, 0, 255).astype(np.uint8))

    def _next_grain(self, frame: Frame, spread: float, kind: type) -> Array:
        """A random stretch of noise drawn once: a million new numbers a frame would take 10 ms."""
        random, size = self._random[frame.kind], frame.data.size
        if frame.kind not in self._grain:
            noise = random.normal(0, spread, 2 * size)
            self._grain[frame.kind] = (noise.round() if kind is np.int16 else noise).astype(kind)
        start = int(random.integers(size))
        return self._grain[frame.kind][start : start + size].reshape(frame.data.shape)
