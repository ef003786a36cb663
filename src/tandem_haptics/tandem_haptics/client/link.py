"""The client's end of the UDP protocol."""

import math
import socket
from contextlib import suppress

from tandem_core.errors import InputError
from tandem_haptics.protocol import (
    FADE_END,
    Command,
    Force,
    Quaternion,
    State,
    Vector,
    is_newer,
    unpack,
)

# A command goes out with this many States in a row, so that a burst of loss does not take it.
REPEATS = 5
# The most packets read in one go, so that a flood cannot hold up the sending.
_MOST_READ = 1000
_LONGER_THAN_ANY_PACKET = 256


class Link:
    """`force` is the newest Force from Tandem. Times are seconds on the caller's clock."""

    def __init__(self, host: str, port: int) -> None:
        self.address = f"{host}:{port}"
        self.force: Force | None = None
        self._heard_at = -math.inf
        self._states = self._commands = 0
        self._unsent: list[Command] = []
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        try:
            # Once connected, it receives from this address alone.
            self._socket.connect((host, port))
        except (OSError, TypeError, ValueError) as error:
            self._socket.close()
            cause = getattr(error, "strerror", None) or "that is not a host name"
            raise InputError(f"cannot send to {self.address}: {cause}") from None

    def close(self) -> None:
        self._socket.close()

    def silence(self, now: float) -> float:
        return now - self._heard_at

    def command(self, word: str) -> None:
        """Commands go out one after the other, so their repeats never interleave."""
        self._commands += 1
        self._unsent += [Command(self._commands, word)] * REPEATS

    @property
    def has_unsent_commands(self) -> bool:
        return bool(self._unsent)

    def send(
        self, now: float, position: Vector, orientation: Quaternion, *, grab: bool, clutch: bool
    ) -> None:
        self._states += 1
        echo = self.force.sequence if self.force else 0
        state = State(self._states, echo, grab, clutch, now, position, orientation)
        commands, self._unsent = self._unsent[:1], self._unsent[1:]
        packets: list[State | Command] = [state, *commands]
        for packet in packets:
            # Tandem may not have started yet, or the network may be away for a moment.
            with suppress(OSError):
                self._socket.send(packet.pack())

    def receive(self, now: float) -> bool:
        """Read what has arrived, and say whether it holds a new knock."""
        knocked = False
        for _ in range(_MOST_READ):
            try:
                packet = unpack(self._socket.recv(_LONGER_THAN_ANY_PACKET))
            except OSError:
                break
            if not isinstance(packet, Force):
                continue
            last = self.force
            if last and is_newer(packet.sequence, last.sequence):
                knocked |= is_newer(packet.knocks, last.knocks)
            elif self.silence(now) < FADE_END:
                continue  # It was overtaken. After a silence it is from a new run, counting anew.
            self.force, self._heard_at = packet, now
        return knocked
