"""What a robot's own electronics do: wheel and head servos, encoders and sensor noise."""

import math
from dataclasses import replace

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_core.random_streams import random_stream
from tandem_sim.physics import Frame, Physics
from tandem_sim.scene import RobotBody
from tandem_sim.wheels import wheels_of

COMMAND_TIMEOUT = 0.5
STANDING = (0.0, 0.0, 0.0)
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
        self._wheels = wheels_of(self._drive, body.urdf)
        self._driven = self._drive.joints
        self._joints = {joint.name: joint for joint in body.urdf.movable_joints()}
        head = body.spec.camera.head if body.spec.camera else ()
        self._targets = {
            name: 0.0
            for name, joint in self._joints.items()
            # Any other joint that turns without end is a caster, and swivels freely.
            if name not in self._driven and (joint.kind != "continuous" or name in head)
        }
        if head:
            self.aim(head[1], START_TILT)
        self._time_left = 0.0
        self._random = {
            kind: random_stream(seed, f"{self.name}/{kind}")
            for kind in ("odometry", "scan", "color", "depth")
        }
        self._grain: dict[str, Array] = {}
        self.positions = self._read_joints()
        self.odometry = Pose2()
        self.speed = self.speed_to_the_left = self.turn_rate = 0.0

    def command(self, speed: float, turn_rate: float, to_the_left: float = 0.0) -> None:
        """Drive at m/s and rad/s, within the limits. Only some drives heed `to_the_left`."""
        velocity = speed, to_the_left if self._drive.wheels else 0.0, turn_rate
        self._wheels.want(velocity if all(map(math.isfinite, velocity)) else STANDING)
        self._time_left = COMMAND_TIMEOUT

    def aim(self, joint: str, position: float) -> None:
        """Send a joint to a position within its limits. Unknown joints and NaN are ignored."""
        if joint in self._targets and math.isfinite(position):
            limits = self._joints[joint]
            self._targets[joint] = min(max(position, limits.lower), limits.upper)

    def servo(self) -> None:
        """Run before each physics step."""
        self._time_left -= self._step
        if self._time_left <= 0:
            self._wheels.want(STANDING)
        for wheel, spin in zip(self._driven, self._wheels.spins(self._step), strict=True):
            self._physics.drive_joint(self.name, wheel, spin)
        gain = min(POSITION_GAIN, 1 / self._step)
        for joint, target in self._targets.items():
            fastest = min(self._joints[joint].velocity, FASTEST_JOINT)
            error = target - self._physics.joint_position(self.name, joint)
            self._physics.drive_joint(self.name, joint, min(max(gain * error, -fastest), fastest))

    def read_encoders(self, elapsed: float) -> None:
        """Update `positions`, and integrate the wheels' noisy travel into `odometry`."""
        before, self.positions = self.positions, self._read_joints()
        angles = [self.positions[wheel] - before[wheel] for wheel in self._driven]
        travels = []
        for travel in self._wheels.rim_travels(angles):
            spread = self._drive.odometry_noise * math.sqrt(abs(travel))
            travels.append(travel + spread * self._random["odometry"].standard_normal())
        forward, left, turn = self._wheels.displacement(travels)
        cos, sin = math.cos(turn / 2), math.sin(turn / 2)
        self.odometry @= Pose2(forward * cos - left * sin, forward * sin + left * cos, turn)
        self.speed, self.turn_rate = forward / elapsed, turn / elapsed
        self.speed_to_the_left = left / elapsed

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
