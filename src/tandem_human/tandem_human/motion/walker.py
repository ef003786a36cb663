"""Standing and walking: the phase network's poses, with each foot held where it landed."""

import math
from collections import deque

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_human.body import joints, skeleton
from tandem_human.body.kinematics import pose_of
from tandem_human.body.pose import BodyPose
from tandem_human.motion import phase_network as net
from tandem_human.motion.footing import STANCE, TOE_OUT, Foot
from tandem_human.motion.legs import REACH, leg_turns, limb_turn
from tandem_human.motion.model import MotionModel
from tandem_human.motion.phase_network import Style

ACCELERATION, BRAKING = 1.2, 2.5
MAX_TURN_RATE, TURN_ACCELERATION = 1.8, 7.0
# Small steps sideways or back: metres per second, and per second squared.
MAX_DRIFT, _DRIFT_ACCELERATION = (0.3, 0.2), 1.2
# Seconds in which a turn is expected to die away, and in which a walk sets in or fades.
_TURN_TIME, _FADE_TIME = 0.5, 0.3
_CADENCES = (0.5, 2.0)
_HIP_Y = float(skeleton.OFFSETS[skeleton.LEGS[0][0], 1])
STANDING_ROOT_AND_FEET = np.array([0, 0, skeleton.HIP_HEIGHT, 0, _HIP_Y, 0, 0, 0, -_HIP_Y, 0, 0])
USUAL = Style()
_TUCKED = np.tile([-0.08, 0.1, -0.05, 0.25, 0.0, 0.0, 0.0], 2)


class Walker:
    """Someone on their feet, who follows a wanted speed and rate of turn.

    `arms` has the angles of each arm that carries something and so does not swing. From 0 to 1,
    `tucking` asks for the others to be held in, as in a narrow place.
    """

    def __init__(
        self, model: MotionModel, scale: float, where: Pose2, style: Style = USUAL
    ) -> None:
        self.where = where
        self.speed = self.turn_rate = self.tucking = self._tucked = 0.0
        self.stepping = False
        self.arms: dict[int, Array] = {}
        self._model, self._scale, self._style = model, scale, style
        # Bodies of different sizes walk alike at the same Froude number.
        self._tempo = 1 / math.sqrt(scale)
        self._phase = self._time = self._idle_time = self._vigour = 0.0
        self._drift = (0.0, 0.0)
        self._past: deque[tuple[float, float, float]] = deque()
        self._standing = np.r_[STANDING_ROOT_AND_FEET, model.idle, 1.0]
        self._output = self._standing
        self._feet = (Foot(1, scale), Foot(-1, scale))
        self.pose = self._pose(self._standing, Pose2())

    def update(
        self, dt: float, speed: float, turn_rate: float, drift: tuple[float, float] = (0.0, 0.0)
    ) -> BodyPose:
        """Advance by `dt` seconds, as near to the wanted motion as a person can.

        `drift` is a slow velocity ahead and to the left, for the last centimetres to a place.
        """
        self._time += dt
        wanted = bool(speed or turn_rate or any(drift))
        if wanted and not self.stepping:
            # The foot on the side of the turn lifts first.
            self.stepping, self._phase = True, STANCE - 0.02 - 0.5 * (turn_rate + drift[1] < 0)
            self._past.clear()
            self._past.append((self._time - dt, 0.0, 0.0))
        if self.stepping:
            self._move(dt, speed, turn_rate, drift)
            self._step(dt, speed, turn_rate)
        else:
            self._idle_time += dt
            self.pose = self._pose(self._swaying(), Pose2())
        return self.pose

    def resting(self) -> Array:
        """The posture, seen from `where`, of standing at rest where the feet are."""
        posture = joints.posture_of(self.pose.placed(self.where.inverse()))
        posture[joints.UPPER] = self._swaying()[net.ANGLES]
        return joints.with_arms(posture, self.arms)

    def _swaying(self) -> Array:
        row: Array = self._standing.copy()
        waves = np.sin(math.tau * self._idle_time / self._model.sway_periods)
        row[net.ANGLES] += waves @ self._model.sway
        return row

    def _move(self, dt: float, speed: float, turn_rate: float, drift: tuple[float, float]) -> None:
        self.speed += min(max(speed - self.speed, -BRAKING * dt), ACCELERATION * dt)
        turn_change = _within(turn_rate, MAX_TURN_RATE) - self.turn_rate
        self.turn_rate += _within(turn_change, TURN_ACCELERATION * dt)
        ahead, aside = self._drift
        ahead += _within(_within(drift[0], MAX_DRIFT[0]) - ahead, _DRIFT_ACCELERATION * dt)
        aside += _within(_within(drift[1], MAX_DRIFT[1]) - aside, _DRIFT_ACCELERATION * dt)
        self._drift = ahead, aside
        self.where = self.where @ Pose2((self.speed + ahead) * dt, aside * dt, self.turn_rate * dt)

    def _step(self, dt: float, speed: float, turn_rate: float) -> None:
        self._output = self._model.walk(self._phase, self._inputs(speed, turn_rate))
        cadence = self._tempo * min(max(self._output[net.CADENCE], _CADENCES[0]), _CADENCES[1])
        moving = max(self.speed, abs(self.turn_rate), *map(abs, self._drift)) > 1e-9
        self._vigour = min(max(self._vigour + (dt if moving else -dt) / _FADE_TIME, 0.0), 1.0)
        share = self._vigour**2 * (3 - 2 * self._vigour)
        # The sway from before the walk fades out as the walk sets in.
        self._idle_time *= self._vigour < 1
        still = self._swaying() if share < 1 else self._standing
        # A foot lands as far ahead of a turn or a drift as it will be behind when it lifts.
        ahead = STANCE / cadence / 2
        shift = Pose2(yaw=self.where.yaw) @ Pose2(ahead * self._drift[0], ahead * self._drift[1])
        lead = Pose2(shift.x, shift.y, ahead * self.turn_rate)
        self._tucked += _within(self.tucking - self._tucked, dt / _FADE_TIME)
        row = self._output - still
        row[net.ARM_ANGLES] += self._tucked * (_TUCKED - self._output[net.ARM_ANGLES])
        self.pose = self._pose(still + share * row, lead)
        self.stepping = self._vigour > 0 or not all(foot.in_place() for foot in self._feet)
        if self.stepping:
            self._phase = (self._phase + cadence * dt) % 1

    def _inputs(self, speed: float, turn_rate: float) -> Array:
        """The way just gone, and the way ahead if what is wanted now stays so."""
        past, now = self._past, self._time
        past.append((now, self.speed, self.turn_rate))
        while past[1][0] <= now + net.WINDOW[0]:
            past.popleft()
        halfway = past[0] if past[0][0] > now + net.WINDOW[1] else past[len(past) // 2]
        speeds, rates = [past[0][1], halfway[1]], [past[0][2], halfway[2]]
        for seconds in net.WINDOW[2:]:
            change = min(max(speed - self.speed, -BRAKING * seconds), ACCELERATION * seconds)
            speeds.append(self.speed + change)
            rate = _within(turn_rate, MAX_TURN_RATE) if seconds else self.turn_rate
            rates.append(rate * math.exp(-seconds / _TURN_TIME))
        style, tempo = self._style, self._tempo
        given = [each * tempo for each in speeds] + [each / tempo for each in rates]
        before = self._output[net.ROOT_AND_FEET].tolist()
        return np.array([*given, style.step, style.swing, style.frailty, *before])

    def _pose(self, row: Array, lead: Pose2) -> BodyPose:
        scale, where = self._scale, self.where
        posture = np.zeros(joints.SIZE)
        posture[joints.UPPER] = row[net.ANGLES]
        posture = np.minimum(
            np.maximum(joints.with_arms(posture, self.arms), joints.LOW), joints.HIGH
        )
        posture[joints.TRUNK.start] += where.yaw
        turns = pose_of(posture).turns
        ahead, aside, height = (row[net.ROOT] * scale).tolist()
        root = where @ Pose2(ahead, aside)
        qx, qy, qz, qw = turns[skeleton.PELVIS].tolist()
        hip = (qx * qy - qz * qw, 0.5 - qx * qx - qz * qz, qy * qz + qx * qw)

        reaches = []
        for foot, wanted in zip(self._feet, row[net.FEET].reshape(2, 4).tolist(), strict=True):
            x, y, z, yaw, pitch = foot.place(where, self._phase, wanted, lead)
            out = 2 * foot.side * _HIP_Y * scale
            x, y, z = x - root.x - out * hip[0], y - root.y - out * hip[1], z - out * hip[2]
            reaches.append((x, y, z, yaw, pitch, foot.twist))
            # The pelvis sinks as far as both legs need.
            height = min(height, z + math.sqrt(max((REACH * scale) ** 2 - x * x - y * y, 0.0)))
        for (thigh, _, foot_index), reach in zip(skeleton.LEGS, reaches, strict=True):
            x, y, z, yaw, pitch, twist = reach
            leg = leg_turns((x, y, z - height), where.yaw + 0.62 * twist, scale)
            turns[thigh : foot_index + 1] = (*leg, limb_turn(yaw, 0.0, pitch))
        return BodyPose(np.array([root.x, root.y, height]), turns, scale)


def standing_posture(idle: Array) -> Array:
    """Of someone who stands at the origin with these upper angles."""
    posture = np.r_[0, 0, REACH + skeleton.ANKLE_HEIGHT, idle, np.zeros(14)]
    pose = pose_of(posture)
    for (thigh, _, foot), side in zip(skeleton.LEGS, (1, -1), strict=True):
        leg = leg_turns((0, 0, -REACH), 0.0, 1.0)
        pose.turns[thigh : foot + 1] = (*leg, limb_turn(side * TOE_OUT, 0.0, 0.0))
    return joints.posture_of(pose)


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
