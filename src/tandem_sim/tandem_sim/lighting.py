"""Indoor light over the day, from a few directional lights that cast no shadows."""

import math
from dataclasses import dataclass

SUNRISE, SUNSET = 6.0, 20.0
LAMPS_ON, LAMPS_OFF = 6.0, 22.0
# What night lights leave when the sun is down and the lamps are off.
AMBIENT = 0.04


@dataclass(frozen=True)
class Light:
    """Parallel light. `color` is linear RGB, with the brightness in it."""

    name: str
    direction: tuple[float, float, float]
    color: tuple[float, float, float]


def daylight(hour: float) -> tuple[Light, ...]:
    """The lights at `hour`. The sun rises at +x and passes -y; lamps make up for it until night."""
    day = min(max((hour - SUNRISE) / (SUNSET - SUNRISE), 0.0), 1.0) * math.pi
    sun = math.sqrt(max(math.sin(day), 0.0))
    lamps = 0.45 * (1 - sun) if LAMPS_ON <= hour < LAMPS_OFF else 0.0

    def light(name: str, azimuth: float, of_sun: float, rest: float) -> Light:
        level = of_sun * sun + rest
        color = (level + lamps, level + 0.93 * lamps, level + 0.8 * lamps)
        return Light(name, (math.cos(azimuth), math.sin(azimuth), -0.45), color)

    # Three lights a third of a turn apart reach every wall, as light thrown around a room does.
    travel = math.pi - day
    return (
        light("sun", travel, 0.8, 0.09),
        light("left_fill", travel + math.tau / 3, 0.55, 0.07),
        light("right_fill", travel - math.tau / 3, 0.55, 0.07),
    )
