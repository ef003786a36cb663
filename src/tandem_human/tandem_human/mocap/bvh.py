"""Reads BVH motion capture: a joint hierarchy, then a line of channel values per frame."""

import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.text_file import lines_of, read_text
from tandem_human import quaternions

# An hour of a 60-joint skeleton at 30 frames a second is about 200 MB.
MAX_BYTES = 256 * 2**20
MAX_JOINTS = 2000
_MAX_VALUE = 1e9
# No joint of a person turns this far from one frame to the next, out of calm motion.
_JUMP = math.radians(20)
_CHANNELS = tuple(axis + kind for kind in ("position", "rotation") for axis in "xyz")
_MOTION = re.compile(r"^[ \t]*MOTION[ \t]*$", re.IGNORECASE | re.MULTILINE)


@dataclass
class Joint:
    """`parent` is -1 for a root. `tip` is the offset of the joint's End Site, if it has one."""

    name: str
    parent: int
    offset: Array = field(default_factory=lambda: np.zeros(3))
    # The column of each channel, such as `zrotation`, in the file's order.
    channels: dict[str, int] = field(default_factory=dict)
    tip: Array | None = None


@dataclass(frozen=True)
class Capture:
    """A BVH file in its own units and axes. `values` has a row per frame; angles are degrees."""

    file: Path
    joints: tuple[Joint, ...]
    frame_time: float
    values: Array

    def rest_positions(self) -> Array:
        """Where each joint is, seen from its root, when no joint is turned."""
        positions = np.zeros((len(self.joints), 3))
        for index, joint in enumerate(self.joints):
            if joint.parent >= 0:
                positions[index] = positions[joint.parent] + self._offsets(joint)[0]
        return positions

    def world_poses(self) -> tuple[Array, Array]:
        """Positions (frames, joints, 3) and quaternions (frames, joints, 4)."""
        positions = np.empty((len(self.values), len(self.joints), 3))
        turns = np.empty((len(self.values), len(self.joints), 4))
        for index, joint in enumerate(self.joints):
            offsets, turn = self._offsets(joint), self.local_turns(joint)
            if joint.parent >= 0:
                above = turns[:, joint.parent]
                offsets = positions[:, joint.parent] + quaternions.rotate(above, offsets)
                turn = quaternions.multiply(above, turn)
            positions[:, index], turns[:, index] = offsets, turn
        return positions, turns

    def local_turns(self, joint: Joint) -> Array:
        turn = np.tile(quaternions.IDENTITY, (len(self.values), 1))
        for channel, column in joint.channels.items():
            if channel.endswith("rotation"):
                axis = np.eye(3)["xyz".index(channel[0])]
                step = quaternions.about(axis, np.radians(self.values[:, column]))
                turn = quaternions.multiply(turn, step)
        return turn

    def starts_at_rest(self) -> bool:
        """Whether the first frame is a pose that the exporter added: the motion jumps away."""
        if len(self.values) < 3:
            return False
        opening = replace(self, values=self.values[:12])
        turns = np.stack([opening.local_turns(joint) for joint in self.joints], axis=1)
        steps = quaternions.angle_between(turns[1:], turns[:-1]).max(1)
        return bool(steps[0] > max(_JUMP, 3 * float(np.median(steps[1:]))))

    def _offsets(self, joint: Joint) -> Array:
        """Position channels take the offset's place, unless an exporter left them all at zero."""
        offsets = np.tile(joint.offset, (len(self.values), 1))
        columns = {
            axis: joint.channels[name]
            for axis, name in enumerate(_CHANNELS[:3])
            if name in joint.channels
        }
        moves = self.values[:, list(columns.values())]
        if moves.any():
            offsets[:, list(columns)] = moves
        return offsets


def read_bvh(path: Path | str) -> Capture:
    file = Path(path)
    text = read_text(file, MAX_BYTES)
    motion = _MOTION.search(text)
    head = text[: motion.start()] if motion else text
    words = _Words(head, file)
    joints = _read_hierarchy(words)
    if motion is None:
        raise words.error("the file ends before its MOTION section; it may be truncated")
    below = islice(lines_of(text, file), head.count("\n"), None)
    filled = (it for it in below if not it[1].isspace())
    lines = list(islice(filled, 3))
    frames = _read_setting(lines, 1, "Frames", file)
    frame_time = _read_setting(lines, 2, "Frame Time", file)
    if frames != int(frames):
        raise InputError(f"Frames is {frames:g}; it must be a whole number", file, lines[1][0])
    if not 1e-5 <= frame_time <= 10:
        raise InputError(f"Frame Time is {frame_time:g}; it is in seconds", file, lines[2][0])
    last_line = text.rstrip().count("\n") + 1
    values = _read_frames(filled, last_line, sum(len(joint.channels) for joint in joints), file)
    if len(values) < frames:
        cause = f"the file ends after {len(values)} of {frames:.0f} frames; it may be truncated"
        raise InputError(cause, file, last_line)
    if len(values) > frames:
        cause = f"Frames is {frames:.0f}, but {len(values)} frames follow"
        raise InputError(cause, file, lines[1][0])
    return Capture(file, joints, frame_time, values)


class _Words:
    """The words of the hierarchy, with the line of the last one taken."""

    def __init__(self, text: str, file: Path) -> None:
        self._file = file
        self._words: Iterator[tuple[str, int]] = (
            (word[0], number)
            for number, line in lines_of(text, file)
            for word in re.finditer(r"[{}]|[^\s{}]+", line)
        )
        self._next = next(self._words, None)
        self._line = 1

    def at_end(self) -> bool:
        return self._next is None

    def error(self, cause: str) -> InputError:
        return InputError(cause, self._file, self._line)

    def take(self, wanted: str) -> str:
        if self._next is None:
            raise self.error(f"the hierarchy ends where {wanted} should be; it may be truncated")
        (word, self._line), self._next = self._next, next(self._words, None)
        return word

    def expect(self, *keywords: str) -> str:
        wanted = " or ".join(keywords)
        word = self.take(wanted)
        for keyword in keywords:
            if word.lower() == keyword.lower():
                return keyword
        raise self.error(f"expected {wanted}, not {word[:40]!r}")

    def name(self) -> str:
        """Up to the opening brace; 3ds Max puts spaces in names."""
        parts = []
        while self._next is not None and self._next[1] == self._line and self._next[0] != "{":
            parts.append(self.take("a name"))
        self.expect("{")
        return normalize("NFC", " ".join(parts))

    def number(self) -> float:
        return _number(self.take("a number"), self._file, self._line)

    def vector(self) -> Array:
        return np.array([self.number() for _ in range(3)])


def _read_hierarchy(words: _Words) -> tuple[Joint, ...]:
    words.expect("HIERARCHY")
    joints: list[Joint] = []
    current, columns = -1, 0
    while current >= 0 or not joints or not words.at_end():
        allowed = ("OFFSET", "CHANNELS", "JOINT", "End", "}") if current >= 0 else ("ROOT",)
        keyword = words.expect(*allowed)
        if keyword in ("ROOT", "JOINT"):
            if len(joints) == MAX_JOINTS:
                raise words.error(f"there are more than {MAX_JOINTS} joints")
            joints.append(Joint(words.name(), current))
            current = len(joints) - 1
        elif keyword == "OFFSET":
            joints[current].offset = words.vector()
        elif keyword == "CHANNELS":
            columns += _read_channels(words, joints[current], columns)
        elif keyword == "End":
            words.name()
            words.expect("OFFSET")
            joints[current].tip = words.vector()
            words.expect("}")
        else:
            current = joints[current].parent
    if columns == 0:
        raise words.error("no joint has CHANNELS")
    return tuple(joints)


def _read_channels(words: _Words, joint: Joint, first_column: int) -> int:
    count = int(words.expect(*"0123456"))
    for column in range(first_column, first_column + count):
        channel = words.expect(*map(str.capitalize, _CHANNELS))
        if channel.lower() in joint.channels:
            raise words.error(f"joint {joint.name!r} has the channel {channel} twice")
        joint.channels[channel.lower()] = column
    return count


def _read_setting(lines: list[tuple[int, str]], index: int, name: str, file: Path) -> float:
    if index >= len(lines):
        raise InputError(f"the file ends before '{name}:'; it may be truncated", file, lines[-1][0])
    number, line = lines[index]
    key, _, value = line.partition(":")
    if key.lower().split() != name.lower().split():
        raise InputError(f"expected '{name}:', not {line.strip()[:40]!r}", file, number)
    amount = _number(value.strip(), file, number)
    if amount <= 0:
        raise InputError(f"{name} is {amount:g}; it must be above zero", file, number)
    return amount


def _read_frames(lines: Iterator[tuple[int, str]], last: int, channels: int, file: Path) -> Array:
    values = array("d")
    for number, line in lines:
        words = line.split()
        if len(words) != channels:
            cut = "; the file may be truncated" if number == last else ""
            cause = f"this frame has {len(words)} values for {channels} channels{cut}"
            raise InputError(cause, file, number)
        try:
            row = np.array(words, dtype=float)
        except ValueError:
            row = np.full(1, np.nan)
        if not np.abs(row).max() <= _MAX_VALUE:
            row = np.array([_number(word, file, number) for word in words])
        values.frombytes(row.tobytes())
    return np.frombuffer(values).reshape(-1, channels)


def _number(word: str, file: Path, line: int) -> float:
    try:
        # Values are separated by spaces, so a comma can only be a locale's decimal mark.
        value = float(word.replace(",", "."))
    except ValueError:
        value = math.nan
    if not abs(value) <= _MAX_VALUE:
        raise InputError(f"expected a number within ±1e9, not {word[:40]!r}", file, line)
    return value
