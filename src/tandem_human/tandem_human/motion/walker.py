"""Standing and walking: the learned gait, with each foot held where it landed."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.motion.legs import REACH, ankle_advance, ankle_height, leg_turns, limb_turn
from tandem_human.motion.model import GAIT_FEET, GAIT_ROOT, GAIT_TURNS, MotionModel, gait_features

ACCELERATION, BRAKING = 1.2, 2.5
MAX_TURN_RATE, TURN_ACCELERATION = 2.0, 7.0
# The share of a stride for which a foot is on the floor.
STANCE = 0.6
# Strides per second: the slowest, and what each radian per second of turning adds.
_LEAST_CADENCE, _TURN_CADENCE = 0.8, 0.15
_HIP_Y = float(skeleton.OFFSETS[skeleton.LEGS[0][0], 1])
_TOE_OUT = 0.1
_LEAST_LIFT = 0.025
_LEAST_TRACK = 0.065
_STANDING_ROW = np.array([0, 0, skeleton.HIP_HEIGHT, 0, _HIP_Y, 0, 0, 0, -_HIP_Y, 0, 0])


@dataclass
class _Foot:
    """`dx`, `dy` and `twist` lead from where the gait wants the foot to where it is."""

    side: int
    dx: float = 0.0
    dy: float = 0.0
    twist: float = 0.0
    phase: float = 0.0
    # The ankle's x and y, and the foot's yaw and pitch, after the last update.
    last: tuple[float, float, float, float] | None = None

    def in_place(self) -> bool:
        return self.phase < STANCE and math.hypot(self.dx, self.dy, 0.2 * self.twist) < 0.025


class Walker:
    """Someone on their feet, who follows a wanted speed and rate of turn."""

    def __init__(self, model: MotionModel, scale: float, where: Pose2) -> None:
        self.where = where
        self.speed = self.turn_rate = 0.0
        self.stepping = False
        self._model, self._scale = model, scale
        self._phase = self._idle_time = 0.0
        self._standing = np.concatenate([_STANDING_ROW, model.idle.ravel()])
        self._feet = (_Foot(1), _Foot(-1))
        self.pose = self._unswayed = self._pose(self._standing, 0.0)
        self._sway = np.zeros((len(model.sway), 0))

    def update(self, dt: float, speed: float, turn_rate: float) -> BodyPose:
        """Advance by `dt` seconds, as near to the wanted motion as a person can."""
        if not self.stepping and (speed or turn_rate):
            # The foot on the side of the turn lifts first.
            self.stepping, self._phase = True, STANCE - 0.02 - 0.5 * (turn_rate < 0)
        if self.stepping:
            self._step(dt, speed, turn_rate)
        else:
            self._idle(dt)
        return self.pose

    def _idle(self, dt: float) -> None:
        if not self._idle_time:
            heading = quaternions.about(quaternions.Z, self.where.yaw)
            self._sway = quaternions.multiply(heading, self._model.sway).reshape(
                len(self._sway), -1
            )
        self._idle_time += dt
        waves = np.sin(math.tau * self._idle_time / self._model.sway_periods)
        turns = self._unswayed.turns + (waves @ self._sway).reshape(-1, 4)
        self.pose = BodyPose(self.pose.root, quaternions.unit(turns), self._scale)

    def _step(self, dt: float, speed: float, turn_rate: float) -> None:
        self._idle_time = 0.0
        self.speed += min(max(speed - self.speed, -BRAKING * dt), ACCELERATION * dt)
        change = min(max(turn_rate, -MAX_TURN_RATE), MAX_TURN_RATE) - self.turn_rate
        self.turn_rate += min(max(change, -TURN_ACCELERATION * dt), TURN_ACCELERATION * dt)
        self.where = self.where @ Pose2(self.speed * dt, 0.0, self.turn_rate * dt)

        # Bodies of different sizes walk alike at the same Froude number.
        tempo = 1 / math.sqrt(self._scale)
        slowest, fastest = self._model.gait_speeds.tolist()
        like = min(max(self.speed * tempo, slowest), fastest)
        stride = self._model.stride(like) * self._scale
        cadence = max(self.speed / stride, _LEAST_CADENCE * tempo)
        cadence += _TURN_CADENCE * abs(self.turn_rate)
        self._phase = (self._phase + cadence * dt) % 1
        # Below the slowest walk seen, steps shrink towards standing.
        size = self.speed / (cadence * stride)
        walking = gait_features(self._phase, like) @ self._model.gait
        row = self._standing + size * (walking - self._standing)
        self.pose = self._unswayed = self._pose(row, self.turn_rate * STANCE / cadence / 2)
        still = max(self.speed, abs(self.turn_rate), speed, abs(turn_rate)) < 1e-9
        self.stepping = not (still and all(foot.in_place() for foot in self._feet))

    def _pose(self, row: Array, lead: float) -> BodyPose:
        """`lead` is how far a swinging foot turns ahead of the body."""
        scale, where = self._scale, self.where
        heading = np.array(limb_turn(where.yaw, 0.0, 0.0))
        turns = quaternions.multiply(heading, quaternions.unit(row[GAIT_TURNS].reshape(-1, 4)))
        ahead, aside, height = (row[GAIT_ROOT] * scale).tolist()
        root = where @ Pose2(ahead, aside)
        hip = quaternions.matrices(turns[skeleton.PELVIS])[:, 1] * (_HIP_Y * scale)
        hip_x, hip_y, hip_z = hip.tolist()

        reaches = []
        for foot, wanted in zip(self._feet, row[GAIT_FEET].reshape(2, 4).tolist(), strict=True):
            x, y, z, yaw, pitch = self._place(foot, wanted, lead)
            x, y = x - root.x - foot.side * hip_x, y - root.y - foot.side * hip_y
            z -= foot.side * hip_z
            reaches.append((x, y, z, yaw, pitch, foot.twist))
            # The pelvis sinks as far as both legs need.
            height = min(height, z + math.sqrt(max((REACH * scale) ** 2 - x * x - y * y, 0.0)))
        for (thigh, _, foot_index), reach in zip(skeleton.LEGS, reaches, strict=True):
            x, y, z, yaw, pitch, twist = reach
            leg = leg_turns((x, y, z - height), where.yaw + 0.7 * twist, scale)
            turns[thigh : foot_index + 1] = (*leg, limb_turn(yaw, 0.0, pitch))
        return BodyPose(np.array([root.x, root.y, height]), turns, scale)

    def _place(
        self, foot: _Foot, wanted: list[float], lead: float
    ) -> tuple[float, float, float, float, float]:
        """The ankle's position and the foot's yaw and pitch, in the world."""
        scale = self._scale
        ahead, aside, lift, pitch = wanted
        aside = foot.side * max(foot.side * aside, _LEAST_TRACK)
        gait = self.where @ Pose2(ahead * scale, aside * scale, foot.side * _TOE_OUT)
        before, foot.phase = foot.phase, (self._phase + (foot.side < 0) / 2) % 1
        if foot.phase >= STANCE:
            swing = (foot.phase - STANCE) / (1 - STANCE)
            kept = _still_to_go(swing) / _still_to_go(max(before - STANCE, 0) / (1 - STANCE))
            foot.dx, foot.dy = foot.dx * kept, foot.dy * kept
            foot.twist = lead + (foot.twist - lead) * kept
            lift = max(lift, _LEAST_LIFT) * min(1.0, 1.5 * math.sin(math.pi * swing))
        else:
            lift = 0.0
            if foot.last is not None:
                x, y, yaw, last_pitch = foot.last
                roll = scale * (ankle_advance(pitch) - ankle_advance(last_pitch))
                foot.dx = x + roll * math.cos(yaw) - gait.x
                foot.dy = y + roll * math.sin(yaw) - gait.y
                foot.twist = math.remainder(yaw - gait.yaw, math.tau)
        x, y, yaw = gait.x + foot.dx, gait.y + foot.dy, gait.yaw + foot.twist
        foot.last = x, y, yaw, pitch
        return x, y, scale * (lift + ankle_height(pitch)), yaw, pitch


def _still_to_go(swing: float) -> float:
    return max((1 + math.cos(math.pi * swing)) / 2, 1e-9)
