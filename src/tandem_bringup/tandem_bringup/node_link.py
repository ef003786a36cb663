"""The pipe through which a node's process tells the runner that it lives, or why it ends."""

import json
import os
import time
from contextlib import suppress

from tandem_core.errors import InputError, RunError

BEAT_PERIOD = 1.0
# So that a message is written at once and whole, whatever its characters are.
LONGEST_CAUSE = 4000


class NodeEnd:
    """Without a descriptor there is no runner, as under `ros2 launch`."""

    def __init__(self, descriptor: int | None) -> None:
        self._descriptor, self._beat_at = descriptor, 0.0
        if descriptor is not None:
            os.set_inheritable(descriptor, False)

    def beat(self) -> None:
        if (now := time.monotonic()) >= self._beat_at + BEAT_PERIOD:
            self._beat_at = now
            self._send(b"\n")

    def fail(self, cause: str, *, is_bad_input: bool = False) -> bool:
        """False if nobody is there to tell the user."""
        return self._send(json.dumps([cause[:LONGEST_CAUSE], is_bad_input]).encode())

    def _send(self, data: bytes) -> bool:
        with suppress(OSError):
            return self._descriptor is not None and bool(os.write(self._descriptor, data))
        return False


class RunnerEnd:
    """`theirs` is for the node's process. `silent_polls` counts from its first beat."""

    def __init__(self) -> None:
        self._ours, self.theirs = os.pipe()
        os.set_blocking(self._ours, False)
        self.silent_polls, self._has_beaten, self._said = 0, False, b""

    def poll(self) -> None:
        self.silent_polls += self._has_beaten
        with suppress(BlockingIOError):
            while data := os.read(self._ours, 2**16):
                self.silent_polls, self._has_beaten = 0, True
                self._said += data.strip(b"\n")

    def failure(self) -> InputError | RunError | None:
        """Of a process that has ended."""
        self.poll()
        try:
            cause, is_bad_input = json.loads(self._said)
        except ValueError:
            return None
        return InputError(cause) if is_bad_input else RunError(cause)

    def close(self) -> None:
        os.close(self._ours)
