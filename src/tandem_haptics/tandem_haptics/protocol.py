"""The UDP packets between a device and Tandem: little-endian, in SI units.

A device sends `State` and `Command`; Tandem answers with `Force`. docs/devices.md has the bytes.
"""

import math
import struct
from dataclasses import dataclass

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

HOST = "127.0.0.1"
RIGHT_PORT = 47800
LEFT_PORT = 47801
WORDS = ("grab", "release", "snap", "magnet")

# Seconds without a packet: forces hold until the first, and are gone at the second.
FADE_START = 0.05
FADE_END = 0.15

# Beyond these a number comes from a fault or the wrong unit, not from a device.
LARGEST_POSITION = 100.0
LARGEST_FORCE = 1e4
LARGEST_TORQUE = 1e4
LARGEST_TIME = 1e10
HIGHEST_PITCH = 20_000.0
QUATERNION_LENGTHS = (1e-3, 1e3)

_COUNTER = 0xFFFF_FFFF
# Every field lies at a multiple of its size, so that a plain C struct has the same layout.
_STATE = struct.Struct("<4sII??2x8d")
_FORCE = struct.Struct("<4sII??2x6dI4x2d")
_COMMAND = struct.Struct("<4sI8s")
_STATE_MAGIC, _FORCE_MAGIC, _COMMAND_MAGIC = b"TDS1", b"TDF1", b"TDC1"
_PADDED_WORDS = {word.encode().ljust(8, b"\0"): word for word in WORDS}


@dataclass(frozen=True, slots=True)
class State:
    """The handle in the device's frame: x away from the user, y left, z up.

    `echo` is the sequence of the newest Force received, or 0. `grab` is a button's level. While
    `clutch` is true the handle moves without the hand. `time` is by the device's own clock, and
    `orientation` is x, y, z, w.
    """

    sequence: int
    echo: int
    grab: bool
    clutch: bool
    time: float
    position: Vector
    orientation: Quaternion

    def pack(self) -> bytes:
        return _STATE.pack(
            _STATE_MAGIC,
            self.sequence & _COUNTER,
            self.echo & _COUNTER,
            self.grab,
            self.clutch,
            self.time,
            *self.position,
            *self.orientation,
        )


@dataclass(frozen=True, slots=True)
class Force:
    """What the hand should feel and hear, in the device's frame.

    `echo` is the sequence of the newest State received. `knocks` counts the contact sounds so far,
    so a lost packet loses none; `loudness` (0 to 1) and `pitch` (Hz) are those of the latest.
    """

    sequence: int
    echo: int
    holding: bool
    touching: bool
    force: Vector
    torque: Vector
    knocks: int
    loudness: float
    pitch: float

    def pack(self) -> bytes:
        return _FORCE.pack(
            _FORCE_MAGIC,
            self.sequence & _COUNTER,
            self.echo & _COUNTER,
            self.holding,
            self.touching,
            *self.force,
            *self.torque,
            self.knocks & _COUNTER,
            self.loudness,
            self.pitch,
        )


@dataclass(frozen=True, slots=True)
class Command:
    """One of WORDS. It is sent several times under one sequence number, and acted on once."""

    sequence: int
    word: str

    def pack(self) -> bytes:
        if self.word not in WORDS:
            raise ValueError(f"{self.word!r} is not a command. Valid: {', '.join(WORDS)}")
        return _COMMAND.pack(_COMMAND_MAGIC, self.sequence & _COUNTER, self.word.encode())


def unpack(data: bytes) -> State | Force | Command | None:
    """The packet in `data`, or None for anything else. Orientations come back normalised."""
    magic, size = data[:4], len(data)
    if magic == _STATE_MAGIC and size == _STATE.size:
        return _state(data)
    if magic == _FORCE_MAGIC and size == _FORCE.size:
        return _force(data)
    if magic == _COMMAND_MAGIC and size == _COMMAND.size:
        _, sequence, padded = _COMMAND.unpack(data)
        return Command(sequence, _PADDED_WORDS[padded]) if padded in _PADDED_WORDS else None
    return None


def is_newer(sequence: int, than: int) -> bool:
    """Whether one 32-bit counter is ahead of another, by less than half the way round."""
    return 0 < (sequence - than) & _COUNTER <= _COUNTER // 2


def fade(silence: float) -> float:
    """The share of a force that is left `silence` seconds after the last packet."""
    if silence <= FADE_START:
        return 1.0
    if silence < FADE_END:
        return (FADE_END - silence) / (FADE_END - FADE_START)
    return 0.0


def _state(data: bytes) -> State | None:
    _, sequence, echo, grab, clutch, time, x, y, z, i, j, k, w = _STATE.unpack(data)
    length = math.hypot(i, j, k, w)
    # A NaN fails every comparison, so these limits also keep out what is not finite.
    if not (
        abs(time) <= LARGEST_TIME
        and math.hypot(x, y, z) <= LARGEST_POSITION
        and QUATERNION_LENGTHS[0] <= length <= QUATERNION_LENGTHS[1]
    ):
        return None
    orientation = (i / length, j / length, k / length, w / length)
    return State(sequence, echo, grab, clutch, time, (x, y, z), orientation)


def _force(data: bytes) -> Force | None:
    fields = _FORCE.unpack(data)
    _, sequence, echo, holding, touching, fx, fy, fz, tx, ty, tz, knocks, loudness, pitch = fields
    if not (
        math.hypot(fx, fy, fz) <= LARGEST_FORCE
        and math.hypot(tx, ty, tz) <= LARGEST_TORQUE
        and 0.0 <= loudness <= 1.0
        and 0.0 <= pitch <= HIGHEST_PITCH
    ):
        return None
    force, torque = (fx, fy, fz), (tx, ty, tz)
    return Force(sequence, echo, holding, touching, force, torque, knocks, loudness, pitch)
