"""Motion generators: dynamical systems that give a velocity for every state.

A state is the offset from the goal, in any coordinates in which lengths mean something.
"""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tandem_core.frames import Array

CLOSING_RATE = 25.0  # the share of a small offset that is closed in a second


class Flow(Protocol):
    def __call__(self, offset: Array) -> Array: ...


@dataclass(frozen=True)
class Settling:
    """Goes straight to the goal at up to `speed`, brakes evenly and rests there."""

    speed: float
    braking: float

    def rate(self, distance: float) -> float:
        """The speed at this distance. Its two laws meet with the same slope."""
        knee = self.braking / CLOSING_RATE**2
        if distance < knee:
            return min(CLOSING_RATE * distance, self.speed)
        return min(math.sqrt(self.braking * (2 * distance - knee)), self.speed)

    def __call__(self, offset: Array) -> Array:
        distance = math.sqrt(offset @ offset)
        return np.asarray(-offset * (self.rate(distance) / distance if distance else 0.0))


@dataclass(frozen=True)
class Arrival:
    """Passes through the goal with `velocity`, from wherever it starts.

    It is drawn to the line through the goal, and keeps `run_up` before the goal until it is within
    about `width` of that line. It has its final speed for the last `steady` of the way.
    """

    velocity: Array
    run_up: float
    width: float
    steady: float
    transit: Settling

    def __call__(self, offset: Array) -> Array:
        final = math.sqrt(self.velocity @ self.velocity)
        direction = self.velocity / final
        along = float(offset @ direction)
        beside = offset - along * direction
        lined_up = 1 / (1 + (float(beside @ beside) / self.width**2) ** 2)
        braked = math.sqrt(final**2 + 2 * self.transit.braking * max(-along - self.steady, 0.0))
        onwards = min(braked, max(self.transit.speed, final)) * direction + self.transit(beside)
        waiting = self.transit(offset + self.run_up * direction)
        return np.asarray(lined_up * onwards + (1 - lined_up) * waiting)
