"""The small values that scenario files are made of."""

import math
from pathlib import Path
from typing import Annotated, Any, NewType

from pydantic import BaseModel, ConfigDict, Field

from tandem_core.frames import Array, Pose2, transform

# ROS refuses two underscores in a row in a namespace.
_NAME = r"^[A-Za-z](_?[A-Za-z0-9])*_?$"
_COLOR = r"^#[0-9a-fA-F]{6}$"
_CLOCK_TIME = r"^([01]?[0-9]|2[0-3]):[0-5][0-9]$"
WEB_ADDRESS = r"^https?://[^\s/]\S*$"
HOST = r"^(\[[0-9A-Fa-f:]+\]|[A-Za-z0-9_.-]+)(:[0-9]{1,5})?$"
METRIC = r"^[a-z][a-z0-9]*(_[a-z0-9]+)+$"
CLICK_ADDRESS = r"^(tcp://[A-Za-z0-9_.*-]+:[0-9]{1,5}|ipc://.{1,100})$"
_ROS_WORDS = r"[A-Za-z](_?[A-Za-z0-9])*(/[A-Za-z](_?[A-Za-z0-9])*)*"
TOPIC = rf"^/?{_ROS_WORDS}$"
NAMESPACE = rf"^/?({_ROS_WORDS})?$"
FRAME = r"^[A-Za-z0-9_][A-Za-z0-9_./-]*$"
FRAME_PREFIX = r"^([A-Za-z0-9_][A-Za-z0-9_./-]*)?$"
PATTERN_MEANINGS = {
    TOPIC: "a topic is words of A-Z, a-z, digits and single underscores, such as /base/scan",
    NAMESPACE: "a namespace is / or words of A-Z, a-z, digits and underscores, such as /amr_1",
    FRAME: "a frame holds A-Z, a-z, digits, _ . / and -, and does not start with /",
    FRAME_PREFIX: 'a prefix holds A-Z, a-z, digits, _ . / and -, such as amr_1/, or is ""',
    CLICK_ADDRESS: "an address is written as tcp://127.0.0.1:5555 or ipc:///tmp/click",
    METRIC: "a count has two or more words in lower case, such as kits_packed",
    _NAME: "a name starts with a letter and holds only A-Z, a-z, digits and single underscores",
    _COLOR: 'a colour is written as "#rrggbb", with the quotes',
    _CLOCK_TIME: "a time is written as HH:MM, from 00:00 to 23:59",
    WEB_ADDRESS: "a web address starts with http:// or https://",
    HOST: "a host is a name or an address, with or without a port, such as localhost:4203",
}
PATTERN_NAMES = {
    _NAME: "name",
    _COLOR: "colour",
    _CLOCK_TIME: "HH:MM",
    WEB_ADDRESS: "web address",
    TOPIC: "topic",
}

Name = Annotated[str, Field(pattern=_NAME, max_length=64)]
Color = Annotated[str, Field(pattern=_COLOR)]
ClockTime = Annotated[str, Field(pattern=_CLOCK_TIME)]
Coordinate = Annotated[float, Field(ge=-10_000, le=10_000, json_schema_extra={"unit": "m"})]
Point = tuple[Coordinate, Coordinate]
# Anything thinner than a tenth of a millimetre has no volume that physics could work with.
Length = Annotated[float, Field(ge=0.0001, le=10_000, json_schema_extra={"unit": "m"})]
Probability = Annotated[float, Field(ge=0, le=1)]
# An existing file, written relative to the file that names it; absolute once loaded.
File = Path
# Written like a file, and absolute once loaded. It need not exist.
Folder = NewType("Folder", str)
# The way from the top of a file to one of its values.
Key = tuple[str | int, ...]
# Marks a key that a saved scenario holds only if it is not at its default. A study knows its
# scenario by the saved text, so each new key is either marked or None by default.
IF_SET = "saved if set"


def quantity(unit: str, default: Any = ..., **bounds: Any) -> Any:
    """A field with a unit, which the schema and `tandem check` show."""
    return Field(default=default, json_schema_extra={"unit": unit}, **bounds)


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

    @staticmethod
    def of(matrix: Array) -> "Pose":
        from scipy.spatial.transform import Rotation

        turn = Rotation.from_matrix(matrix[:3, :3])
        roll, pitch, yaw = turn.as_euler("xyz", degrees=True, suppress_warnings=True).tolist()
        x, y, z = matrix[:3, 3].tolist()
        return Pose(x=x, y=y, z=z, roll_deg=roll, pitch_deg=pitch, yaw_deg=yaw)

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


def dotted(key: Key) -> str:
    """A key as `--set` and error messages write it."""
    return ".".join(str(step)[:80] for step in key) or "the file"
