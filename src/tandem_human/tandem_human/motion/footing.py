"""Keeps a walker's foot where it landed, until it lifts again."""

import math
from dataclasses import dataclass

from tandem_core.frames import Pose2
from tandem_human.motion.legs import ankle_advance, ankle_height

# The share of a stride for which a foot is on the floor.
STANCE = 0.6
TOE_OUT = 0.1
_LEAST_LIFT, _MOST_LIFT = 0.025, 0.15
# Metres above the floor from which a sole is free to move.
_CLEAR = 0.003
_LEAST_TRACK = 0.065


@dataclass
class Foot:
    """`side` is 1 on the left. `dx`, `dy` and `twist` lead from where the gait wants it to it."""

    side: int
    scale: float
    dx: float = 0.0
    dy: float = 0.0
    twist: float = 0.0
    phase: float = 0.0
    # The ankle's x and y, and the foot's yaw and pitch, after the last update.
    last: tuple[float, float, float, float] | None = None

    def in_place(self) -> bool:
        return self.phase < STANCE and math.hypot(self.dx, self.dy, 0.2 * self.twist) < 0.03

    def place(
        self, where: Pose2, stride_phase: float, wanted: list[float], lead: Pose2
    ) -> tuple[float, float, float, float, float]:
        """The ankle's position and the foot's yaw and pitch, in the world.

        `wanted` is the network's x, y, lift and pitch. The foot lands beyond that by `lead`.
        """
        ahead, aside, lift, pitch = wanted
        aside = self.side * max(self.side * aside, _LEAST_TRACK)
        gait = where @ Pose2(ahead * self.scale, aside * self.scale, self.side * TOE_OUT)
        before, self.phase = self.phase, (stride_phase + (self.side < 0) / 2) % 1
        swing = max(self.phase - STANCE, 0) / (1 - STANCE)
        lift = min(max(lift, _LEAST_LIFT), _MOST_LIFT) * min(1.0, 2.0 * math.sin(math.pi * swing))
        if lift > _CLEAR:
            kept = _still_to_go(swing) / _still_to_go(max(before - STANCE, 0) / (1 - STANCE))
            self.dx, self.dy = (
                lead.x + (self.dx - lead.x) * kept,
                lead.y + (self.dy - lead.y) * kept,
            )
            self.twist = lead.yaw + (self.twist - lead.yaw) * kept
        elif self.last is not None:
            x, y, yaw, last_pitch = self.last
            roll = self.scale * (ankle_advance(pitch) - ankle_advance(last_pitch))
            self.dx = x + roll * math.cos(yaw) - gait.x
            self.dy = y + roll * math.sin(yaw) - gait.y
            self.twist = math.remainder(yaw - gait.yaw, math.tau)
        x, y, yaw = gait.x + self.dx, gait.y + self.dy, gait.yaw + self.twist
        self.last = x, y, yaw, pitch
        return x, y, self.scale * (lift + ankle_height(pitch)), yaw, pitch


def _still_to_go(swing: float) -> float:
    return max((1 + math.cos(math.pi * swing)) / 2, 1e-9)
