"""From a base's velocity to the spin of its wheels, and from their encoders back."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from tandem_core.scenario.robot import Drive
from tandem_geometry.base_urdf import rollers_of, wheel_axes
from tandem_geometry.urdf import Urdf

# Forward, to the left, and counter-clockwise: a velocity, or a small displacement.
Motion = tuple[float, float, float]


class Wheels(ABC):
    """Takes up the wanted velocity within the drive's limits."""

    def __init__(self, drive: Drive) -> None:
        self._drive = drive

    def _excess(self, speed: float, turn_rate: float) -> float:
        """Beyond the limits, speed and turn shrink alike, which keeps the curve."""
        drive = self._drive
        return max(1.0, abs(speed) / drive.max_speed, abs(turn_rate) / drive.max_turn_rate)

    @abstractmethod
    def want(self, velocity: Motion) -> None: ...

    @abstractmethod
    def spins(self, step: float) -> Sequence[float]:
        """Each joint's rad/s, after so many more seconds of taking up speed."""

    @abstractmethod
    def rim_travels(self, angles: Sequence[float]) -> Sequence[float]:
        """Metres, for these turns of the joints."""

    @abstractmethod
    def displacement(self, travels: Sequence[float]) -> Motion: ...


class DifferentialWheels(Wheels):
    def __init__(self, drive: Drive, urdf: Urdf) -> None:
        super().__init__(drive)
        # Wheels whose axis points to the right turn backwards for a positive velocity.
        self._senses = [math.copysign(1, axis[1]) for axis in wheel_axes(urdf, drive)[1]]
        self._wanted, self._speeds = [0.0, 0.0], [0.0, 0.0]

    def want(self, velocity: Motion) -> None:
        speed, _, turn_rate = velocity
        excess = self._excess(speed, turn_rate)
        half = turn_rate / excess * self._drive.wheel_separation / 2
        self._wanted = [speed / excess - half, speed / excess + half]

    def spins(self, step: float) -> Sequence[float]:
        changes = [goal - speed for goal, speed in zip(self._wanted, self._speeds, strict=True)]
        excess = max(1.0, *(abs(change) / (self._drive.acceleration * step) for change in changes))
        self._speeds = [it + by / excess for it, by in zip(self._speeds, changes, strict=True)]
        pairs = zip(self._senses, self._speeds, strict=True)
        return [sense * speed / self._drive.wheel_radius for sense, speed in pairs]

    def rim_travels(self, angles: Sequence[float]) -> Sequence[float]:
        pairs = zip(self._senses, angles, strict=True)
        return [sense * angle * self._drive.wheel_radius for sense, angle in pairs]

    def displacement(self, travels: Sequence[float]) -> Motion:
        left, right = travels
        return (left + right) / 2, 0.0, (right - left) / self._drive.wheel_separation


class RollerWheels(Wheels):
    """Mecanum or omni wheels."""

    def __init__(self, drive: Drive, urdf: Urdf) -> None:
        super().__init__(drive)
        self._to_spins = rollers_of(urdf, drive).spins
        self._from_travels = np.linalg.pinv(self._to_spins * drive.wheel_radius)
        self._wanted, self._velocity = np.zeros(3), np.zeros(3)

    def want(self, velocity: Motion) -> None:
        self._wanted = np.array(velocity) / self._excess(math.hypot(*velocity[:2]), velocity[2])

    def spins(self, step: float) -> Sequence[float]:
        change = self._wanted - self._velocity
        at_wheels = math.hypot(*change[:2]) + abs(change[2]) * self._drive.wheel_separation / 2
        self._velocity += change / max(1.0, at_wheels / (self._drive.acceleration * step))
        return list((self._to_spins @ self._velocity).tolist())

    def rim_travels(self, angles: Sequence[float]) -> Sequence[float]:
        return [angle * self._drive.wheel_radius for angle in angles]

    def displacement(self, travels: Sequence[float]) -> Motion:
        forward, left, turn = (self._from_travels @ travels).tolist()
        return forward, left, turn


def wheels_of(drive: Drive, urdf: Urdf) -> Wheels:
    return (DifferentialWheels if drive.kind == "differential" else RollerWheels)(drive, urdf)
