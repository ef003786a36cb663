"""The small values that scenario files are made of."""

import math
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tandem_core.frames import Array, Pose2, transform

Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=64)]
Color = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
ClockTime = Annotated[str, Field(pattern=r"^([01]?[0-9]|2[0-3]):[0-5][0-9]$")]
Coordinate = Annotated[float, Field(ge=-10_000, le=10_000)]
Point = tuple[Coordinate, Coordinate]
Length = Annotated[float, Field(gt=0, le=10_000)]
Probability = Annotated[float, Field(ge=0, le=1)]
# An existing file, written relative to the file that names it; absolute once loaded.
File = Path


class Spec(BaseModel):
    """A part of a scenario: immutable, with no keys but its own."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


class Pose(Spec):
    """A position in metres and a turn about the fixed axes x, y and z."""

    x: Coordinate = 0.0
    y: Coordinate = 0.0
    z: Coordinate = 0.0
    roll_deg: float = 0.0
    pitch_deg: float = 0.0
    yaw_deg: float = 0.0

    def matrix(self) -> Array:
        angles = (math.radians(angle) for angle in (self.roll_deg, self.pitch_deg, self.yaw_deg))
        return transform((self.x, self.y, self.z), *angles)

    def on_floor(self) -> Pose2:
        return Pose2(self.x, self.y, math.radians(self.yaw_deg))


def hours(clock_time: str) -> float:
    """Hours after midnight of a time such as 08:30."""
    hour, minute = clock_time.split(":")
    return int(hour) + int(minute) / 60


def rgb(color: str) -> tuple[float, float, float]:
    """Red, green and blue from 0 to 1, as a screen shows them."""
    red, green, blue = bytes.fromhex(color[1:])
    return red / 255, green / 255, blue / 255
