"""Tandem from Python: run a scenario, step it and read its results. See docs/python.md."""

import json
import math
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Any, Self

from tandem_bringup.run import RunRequest
from tandem_bringup.stepping import Failure, Moment
from tandem_core.errors import InputError, RunError
from tandem_core.frames import Array
from tandem_evaluation.api import FinishedRun, open_run

__all__ = ["FinishedRun", "InputError", "RunError", "Session", "open_run", "run"]

Place = str | os.PathLike[str]


def run(
    scenario: Place,
    changes: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    out: Place | None = None,
) -> FinishedRun:
    """Run a built-in scenario or a file to its end. `changes` are as those of `--set`."""
    with Session(scenario, changes, seed=seed, out=out) as session:
        return session.finish()


class Session:
    """A run that stands still between your steps, in a process of its own.

    `time` is in simulated seconds. `poses` has a row of x, y, z, qx, qy, qz and qw for all that
    moves, as it truly is. `done` turns true once the run has ended.
    """

    def __init__(
        self,
        scenario: Place,
        changes: Mapping[str, Any] | None = None,
        *,
        seed: int | None = None,
        out: Place | None = None,
    ) -> None:
        overrides = [f"{key}={_as_yaml(key, it)}" for key, it in (changes or {}).items()]
        request = RunRequest(os.fspath(scenario), seed, overrides, Path(out) if out else None)
        self.time, self.done = 0.0, False
        self.poses: dict[str, Array] = {}
        self._link, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-P", "-m", "tandem_bringup.stepping", str(theirs.fileno())]
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()]
            )
        try:
            self._ask(request)
        except BaseException:
            self.close()
            raise

    def step(self, seconds: float | None = None) -> None:
        """Advance by one tick, or by so many seconds in whole ticks, or to the end if sooner."""
        if seconds is not None and not seconds > 0:
            raise ValueError(f"a step takes more than 0 seconds, not {seconds}")
        if not self.done:
            self._ask(self.time + (seconds or 0.0))

    def finish(self) -> FinishedRun:
        """Go on to the end, and return the results."""
        self.step(math.inf)
        return open_run(self.folder)

    def close(self) -> None:
        """End the run where it stands. Its folder is complete, and says that it was stopped."""
        self.done = True
        self._link.close()
        self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, order: RunRequest | float) -> None:
        answer: Moment | Failure | None = None
        with suppress(EOFError, ConnectionError):
            self._link.send(order)
            answer = self._link.recv()
        if not isinstance(answer, Moment):
            self.close()
            if answer is None:
                raise RunError(f"the run's process ended with status {self._process.returncode}")
            raise answer.error()
        self.time, self.poses = answer.time, dict(zip(answer.names, answer.poses, strict=True))
        self.folder, self.ros_domain = answer.folder, answer.ros_domain
        if answer.is_last:
            self.close()


def _as_yaml(key: str, value: Any) -> str:
    def plain(it: Any) -> Any:
        if isinstance(it, os.PathLike):
            return os.fspath(it)
        if hasattr(it, "tolist"):
            return it.tolist()
        raise InputError(f"{key} cannot be set to a {type(it).__name__}")

    return json.dumps(value, default=plain, ensure_ascii=False)
