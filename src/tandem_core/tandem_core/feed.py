"""The line from a run's processes to the viewer that started them.

A run only leaves things here. A thread sends them on in batches, so no viewer can hold it up.
"""

import math
import os
import threading
from collections import deque
from functools import cache
from multiprocessing.connection import Client
from pathlib import Path
from typing import Any, NamedTuple

# The viewer's socket, and the folder of the run that it shows.
SOCKET_VARIABLE, RUN_VARIABLE = "TANDEM_VIEWER_SOCKET", "TANDEM_VIEWER_RUN"
PERIOD = 0.04  # wall seconds between batches
MOST_WAITING = 500_000


class Batch(NamedTuple):
    """Everything that was told, as its kind and values, and the newest of what was shown."""

    told: list[tuple[str, tuple[Any, ...]]]
    shown: dict[str, bytes]


class Order(NamedTuple):
    """`speed` is a multiple of real time. At 0, ticks pass until `steps` have in all."""

    speed: float
    steps: int


class Feed:
    """`order` is the viewer's newest, and `has_order` is set when one comes."""

    def __init__(self, address: str) -> None:
        self._connection = Client(address, "AF_UNIX")
        self.order: Order = self._connection.recv()
        self.has_order = threading.Event()
        self._told: deque[tuple[str, tuple[Any, ...]]] = deque(maxlen=MOST_WAITING)
        self._shown: dict[str, bytes] = {}
        self._sending = threading.Lock()
        threading.Thread(target=self._serve, name="feed", daemon=True).start()

    def tell(self, kind: str, *values: Any) -> None:
        self._told.append((kind, values))

    def show(self, topic: str, message: bytes) -> None:
        self._shown[topic] = message

    def flush(self) -> None:
        with self._sending:
            told = [self._told.popleft() for _ in range(len(self._told))]
            shown = {topic: self._shown.pop(topic) for topic in list(self._shown)}
            try:
                if told or shown:
                    self._connection.send(Batch(told, shown))
            except OSError:
                self._obey(Order(math.inf, 0))

    def _serve(self) -> None:
        try:
            while True:
                if self._connection.poll(PERIOD):
                    self._obey(self._connection.recv())
                self.flush()
        except (EOFError, OSError):
            self._obey(Order(math.inf, 0))

    def _obey(self, order: Order) -> None:
        self.order = order
        self.has_order.set()


def is_watched() -> bool:
    return SOCKET_VARIABLE in os.environ


def announce_run(folder: Path) -> None:
    """Tells the viewer, if there is one, and the processes that this one will start."""
    if is_watched():
        os.environ[RUN_VARIABLE] = str(folder)
        _feed().tell("folder", folder)


def feed_for(folder: Path) -> Feed | None:
    """None unless the run in this folder is being watched."""
    return _feed() if is_watched() and os.environ.get(RUN_VARIABLE) == str(folder) else None


@cache
def _feed() -> Feed:
    return Feed(os.environ[SOCKET_VARIABLE])
