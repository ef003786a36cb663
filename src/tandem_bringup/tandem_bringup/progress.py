"""Progress on standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# Seconds between updates: in place on a terminal, a line each in a log.
TERMINAL_PERIOD = 0.25
LOG_PERIOD = 10.0


def say(text: str) -> None:
    clear_line = "\r\033[K" if sys.stderr.isatty() else ""
    _write(f"{clear_line}tandem: {text}\n")


def _write(text: str) -> None:
    # A closed terminal must not keep a run from saving its results.
    with suppress(OSError):
        print(text, end="", file=sys.stderr, flush=True)


class StatusLine:
    """A line that is shown anew every so often."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._period = TERMINAL_PERIOD if self._terminal else LOG_PERIOD
        self._shown = time.monotonic()

    def update(self, text: Callable[[], str]) -> None:
        if (now := time.monotonic()) - self._shown >= self._period:
            self._shown = now
            _write(f"\r\033[Ktandem: {text()}" if self._terminal else f"tandem: {text()}\n")


class Progress:
    """How far simulated time has come, and how fast. Create it when the clock starts."""

    def __init__(self, duration: float) -> None:
        self._duration, self._line, self._began = duration, StatusLine(), time.monotonic()
        self._has_ticked = False

    def update(self, simulated: float) -> None:
        if not self._has_ticked:
            # Not sooner: up to its first tick, a run can still be refused.
            self._has_ticked = True
            say("the clock is running")
        self._line.update(lambda: self._in_words(simulated))

    def _in_words(self, simulated: float) -> str:
        speed = simulated / (time.monotonic() - self._began)
        return f"{simulated:.0f} of at most {self._duration:g} s, at {speed:.1f} x real time"


@contextmanager
def output_to_stderr() -> Iterator[None]:
    """Keep standard output for the result, whatever native libraries and child processes print."""
    sys.stdout.flush()
    original = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        with suppress(OSError):
            sys.stdout.flush()
        os.dup2(original, 1)
        os.close(original)
