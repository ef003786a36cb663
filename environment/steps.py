"""Steps of the set-up: each is done once, by one caller at a time, and shows progress."""

from __future__ import annotations

import fcntl
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Callable, Iterator, Mapping, NamedTuple, Sequence

from environment.layout import SetupError

LOG_LINES_SHOWN = 30
# Seconds between signs of life: in place on a terminal, a line each in a log.
TERMINAL_PERIOD = 0.5
LOG_PERIOD = 20.0

# Children inherit the lock, so that one which outlives a killed launcher finishes undisturbed.
_held_locks: list[int] = []


class Step(NamedTuple):
    """Work that is done when `stamp` holds `key`. An interrupted step leaves no stamp."""

    stamp: Path
    key: str
    work: Callable[[], None]

    def done(self) -> bool:
        try:
            return self.stamp.read_text() == self.key
        except FileNotFoundError:
            return False


def complete(steps: Sequence[Step], lock_file: Path) -> None:
    """Do the steps that are not done yet, in order."""
    if all(step.done() for step in steps):
        return
    with _locked(lock_file):
        for step in steps:
            if not step.done():
                step.stamp.parent.mkdir(parents=True, exist_ok=True)
                step.stamp.unlink(missing_ok=True)
                step.work()
                step.stamp.parent.mkdir(parents=True, exist_ok=True)
                step.stamp.write_text(step.key)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("tandem: waiting for another set-up to finish", file=sys.stderr)
            fcntl.flock(file, fcntl.LOCK_EX)
        _held_locks.append(file.fileno())
        try:
            yield
        finally:
            _held_locks.pop()


def run_logged(
    title: str, command: Sequence[str | Path], log: Path, variables: Mapping[str, str] | None = None
) -> None:
    """Run a long command in the log's folder, showing `title` and the time it has taken."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as output:
        child = subprocess.Popen(
            command,
            cwd=log.parent,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            pass_fds=_held_locks,
            start_new_session=True,
        )
        try:
            _show_progress(title, child)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
    if child.returncode != 0:
        tail = "\n".join(log.read_text(errors="replace").splitlines()[-LOG_LINES_SHOWN:])
        raise SetupError(f"{title} failed; run the command again to resume. End of {log}:\n{tail}")


def _show_progress(title: str, child: subprocess.Popen[bytes]) -> None:
    terminal = sys.stderr.isatty()
    start, end = ("\r", "") if terminal else ("", "\n")
    began = time.monotonic()
    while child.poll() is None:
        line = f"tandem: {title} ... {time.monotonic() - began:.0f} s"
        print(start + line, end=end, file=sys.stderr, flush=True)
        with suppress(subprocess.TimeoutExpired):
            child.wait(TERMINAL_PERIOD if terminal else LOG_PERIOD)
    if terminal:
        print(file=sys.stderr)
