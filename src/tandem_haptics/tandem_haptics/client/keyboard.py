"""Keys from a terminal, a pipe or a file, and what each one means."""

import math
import os
import re
import select
import termios
import tty
from contextlib import suppress

STEP = 0.002
TURN = math.radians(2)

WORD_KEYS = {"g": "grab", "r": "release", "s": "snap", "m": "magnet"}
FINE_KEY, CLUTCH_KEY, QUIT_KEY = "f", "c", "q"
# For each of the six axes, the key that goes forward along it and the key that goes back.
_AXIS_KEYS = ("ik", "jl", "uo", "21", "34", "56")
MOTION_KEYS = {
    key: tuple(sign * (STEP if axis < 3 else TURN) * (it == axis) for it in range(6))
    for axis, pair in enumerate(_AXIS_KEYS)
    for key, sign in zip(pair, (1, -1), strict=True)
}
HELP = (
    "keys: g grab, r release, s snap, m magnet, f fine, c clutch, q quit\n"
    "  move: i/k away/back, j/l left/right, u/o up/down (or arrows and Page Up/Down)\n"
    "  turn: 1/2 roll, 3/4 pitch, 5/6 yaw"
)

# A special key arrives as an escape sequence, whose letters must not count as keys.
_KEY = re.compile(r"\x1b[\[O][\[0-?]*[@-~]?|\x1b[^\x1b]?|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b[\[O][\[0-?]*")
_SPECIAL_KEYS = {"A": "i", "B": "k", "D": "j", "C": "l", "5~": "u", "6~": "o"}


class Keyboard:
    """Reads a file descriptor without waiting. A terminal gives each key at once, unechoed."""

    def __init__(self, descriptor: int | None) -> None:
        self._descriptor = descriptor
        self._unfinished = ""
        self._terminal: int | None = None
        if descriptor is not None and os.isatty(descriptor):
            if _in_background(descriptor):
                self._descriptor = None
                return
            self._terminal, self._settings = descriptor, termios.tcgetattr(descriptor)
            self.take_terminal()

    @property
    def is_terminal(self) -> bool:
        return self._terminal is not None

    def take_terminal(self) -> None:
        """Call it again after Ctrl-Z and `fg`, as the shell has then put its own settings back."""
        if self._terminal is not None and not _in_background(self._terminal):
            with suppress(termios.error):
                tty.setcbreak(self._terminal, termios.TCSANOW)

    def close(self) -> None:
        if self._terminal is not None and not _in_background(self._terminal):
            with suppress(termios.error):  # The terminal may be gone.
                termios.tcsetattr(self._terminal, termios.TCSAFLUSH, self._settings)

    def read(self) -> list[str]:
        """The keys since the last call, in lower case. Arrows come as the letters they equal."""
        keys = _KEY.findall(self._unfinished + self._waiting().decode("latin-1"))
        self._unfinished = keys.pop() if keys and _UNFINISHED.fullmatch(keys[-1]) else ""
        plain = (it.lower() if len(it) == 1 else _SPECIAL_KEYS.get(it[2:]) for it in keys)
        return [key for key in plain if key]

    def _waiting(self) -> bytes:
        if self._descriptor is None or (self.is_terminal and _in_background(self._descriptor)):
            return b""
        with suppress(OSError):
            if not select.select([self._descriptor], [], [], 0)[0]:
                return b""
            if data := os.read(self._descriptor, 256):
                return data
        self._descriptor = None
        return b""


def _in_background(terminal: int) -> bool:
    """A background job that touches its terminal is stopped."""
    try:
        return os.tcgetpgrp(terminal) != os.getpgrp()
    except OSError:
        return False
