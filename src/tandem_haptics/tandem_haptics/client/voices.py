"""Where spoken commands come from: a recording, or the microphone."""

import os
import subprocess
import sys
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol

from tandem_core.errors import InputError, RunError
from tandem_haptics.client import sdl
from tandem_haptics.client.audio import Microphone
from tandem_haptics.utterances import RATE

if TYPE_CHECKING:
    from tandem_haptics.speech import Heard

# Ten seconds of samples. If the recogniser falls further behind, its commands come too late.
_LARGEST_BACKLOG = 10 * RATE * 4


class Voice(Protocol):
    def words(self, now: float) -> list[str]:
        """The commands since the last call. `now` is in seconds since the client started."""


class RecordedVoice:
    """Gives each command of a recording at the time when it ends there."""

    def __init__(self, heard: Iterable["Heard"]) -> None:
        self._to_come = deque(heard)

    def words(self, now: float) -> list[str]:
        due = []
        while self._to_come and self._to_come[0].time <= now:
            due.append(self._to_come.popleft().word)
        return due


class LiveVoice:
    """The recogniser has its own process: it holds Python's lock for longer than forces last."""

    def __init__(self) -> None:
        try:
            self._microphone = Microphone(RATE)
        except sdl.Unavailable as error:
            raise InputError(f"--listen found no microphone ({error}); use --wav or keys") from None
        self._backlog = b""
        samples_in, self._samples = os.pipe()
        self._words, words_out = os.pipe()
        # Its own session keeps Ctrl-C from it. It ends when its input does.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tandem_haptics.client.listener"],
            stdin=samples_in,
            stdout=words_out,
            start_new_session=True,
        )
        os.close(samples_in)
        os.close(words_out)
        os.set_blocking(self._samples, False)
        os.set_blocking(self._words, False)

    def words(self, now: float) -> list[str]:
        if self._process.poll() is not None:
            raise RunError(f"the speech recogniser ended with status {self._process.returncode}")
        samples = self._microphone.read()
        if len(self._backlog) < _LARGEST_BACKLOG:
            self._backlog += samples.tobytes()
        try:
            self._backlog = self._backlog[os.write(self._samples, self._backlog) :]
            return os.read(self._words, 4096).decode().split()
        except (BlockingIOError, BrokenPipeError):
            return []

    def close(self) -> None:
        self._microphone.close()
        self._process.kill()
        self._process.wait()
        os.close(self._samples)
        os.close(self._words)
