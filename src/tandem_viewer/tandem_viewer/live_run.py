"""A run that the viewer has started: its process, what it feeds, and its pace."""

import asyncio
import logging
import os
import signal
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any

from tandem_core.feed import SOCKET_VARIABLE, Batch, Order
from tandem_core.scenario.loader import load_scenario
from tandem_viewer.frames import Frames
from tandem_viewer.history import LiveHistory
from tandem_viewer.ledger import Ledger
from tandem_viewer.meshes import Meshes
from tandem_viewer.replay import as_typed, verdict_in
from tandem_viewer.scenery import Json
from tandem_viewer.topics import Topics

# Wall seconds over which the speed that a run reaches is taken.
SPEED_WINDOW = 2.0


@dataclass(frozen=True)
class Launch:
    """What `tandem run` is given. `flags` are all but the seed and the overrides."""

    scenario: str
    seed: int | None = None
    overrides: Sequence[str] = ()
    flags: Sequence[str] = ()

    def command(self) -> list[str]:
        command = [sys.executable, "-P", "-m", "tandem_bringup", "run", f"--parent={os.getpid()}"]
        command += [*self.flags, *(f"--set={it}" for it in self.overrides)]
        return [
            *command,
            *([] if self.seed is None else [f"--seed={self.seed}"]),
            "--",
            self.scenario,
        ]


class LiveRun:
    """`frames` is there once the scene has been built, and `exit_status` once the run has ended."""

    def __init__(self, launch: Launch, speed: float, meshes: Meshes) -> None:
        self.launch, self._meshes = launch, meshes
        self.folder: Path | None = None
        self.linked_data: str | None = None
        self.frames: Frames | None = None
        self.exit_status: int | None = None
        self.killed_by: signal.Signals | None = None
        self.has_begun, self.has_news = asyncio.Event(), asyncio.Event()
        self._order, self._stepped = Order(speed, 0), 0
        self._history, self._ledger = LiveHistory(), Ledger(whole=False)
        self._topics = Topics(self._history)
        self._progress: deque[tuple[float, float]] = deque(maxlen=200)
        self._connections: list[Connection] = []
        self._process: asyncio.subprocess.Process | None = None
        self._building: asyncio.Task[None] | None = None
        self._verdict: Json | None = None

    async def run(self, is_first: bool) -> None:
        """Returns when its process has ended. Standard output is for the command's own run."""
        loop = asyncio.get_running_loop()
        with (
            tempfile.TemporaryDirectory(prefix="tandem-view-") as private,
            Listener(address := f"{private}/feed", "AF_UNIX") as listener,
        ):
            threading.Thread(target=self._accept, args=(listener, loop), daemon=True).start()
            self._process = await asyncio.create_subprocess_exec(
                *self.launch.command(),
                env={**os.environ, SOCKET_VARIABLE: address},
                stdout=None if is_first else sys.stderr,
            )
            status = await self._process.wait()
        self._verdict = verdict_in(self.folder) if self.folder else None
        self.killed_by = signal.Signals(-status) if status < 0 else None
        self.exit_status = status if status >= 0 else 128 - status
        self.has_news.set()

    def stop(self, by: signal.Signals = signal.SIGINT) -> None:
        if self._process is not None:
            with suppress(ProcessLookupError):
                self._process.send_signal(by)

    @property
    def is_paused(self) -> bool:
        return self._order.speed == 0

    def set_speed(self, speed: float) -> None:
        self._stepped = self._order.steps
        self._progress.clear()
        self._give(Order(speed, self._order.steps))

    def step(self) -> None:
        self._give(Order(0, self._order.steps + 1))

    def nudge(self) -> None:
        """Lets one tick of a paused run pass, unless one is already due."""
        if self.is_paused and self._stepped >= self._order.steps:
            self.step()

    def frame(self, _time: float, layers: list[str], agent: str | None) -> Json:
        if self.frames is None:
            return {"status": self._status()}
        is_still = self.is_paused or self.exit_status is not None
        parts = self.frames.at(self._history.end, layers, agent, is_exact=is_still)
        parts |= self._topics.of_robots(self.frames.scenery, layers)
        return (
            parts | self._topics.of_assembly(parts["about"]["hands"]) | {"status": self._status()}
        )

    def _status(self) -> Json:
        mode = "paused" if self.is_paused else "running"
        mode = "starting" if self.frames is None or not self._history.end else mode
        recent = [it for it in self._progress if it[0] > time.monotonic() - SPEED_WINDOW]
        (began, first), (now, last) = (recent[0], recent[-1]) if recent else ((0, 0), (0, 0))
        return {
            "mode": mode if self.exit_status is None else "ended",
            "scenario": self.launch.scenario,
            "speed": min(self._order.speed, 1e9),
            "reached": round((last - first) / (now - began), 1) if now > began else None,
            "folder": self.folder and as_typed(self.folder),
            "linked_data": self.linked_data,
            "exit_status": self.exit_status,
            "verdict": self._verdict,
        }

    def _give(self, order: Order) -> None:
        self._order = order
        for connection in self._connections:
            with suppress(OSError):
                connection.send(order)
        self.has_news.set()

    def _accept(self, listener: Listener, loop: asyncio.AbstractEventLoop) -> None:
        """Each of the run's processes that has something to say connects."""
        with suppress(OSError, RuntimeError):
            while True:
                loop.call_soon_threadsafe(self._greet, listener.accept())

    def _greet(self, connection: Connection) -> None:
        loop = asyncio.get_running_loop()

        def listen() -> None:
            with connection, suppress(EOFError, OSError, RuntimeError):
                while True:
                    loop.call_soon_threadsafe(self._take_in, connection.recv())

        self._connections.append(connection)
        self._give(self._order)
        threading.Thread(target=listen, daemon=True).start()

    def _take_in(self, batch: Batch) -> None:
        takers: dict[str, Any] = {
            "state": self._history.add_state,
            "joints": self._history.add_joints,
            "contact": self._history.add_contact,
            "record": self._ledger.add,
            "folder": self._begin,
            "linked_data": lambda host: setattr(self, "linked_data", host),
            "stepped": lambda count: setattr(self, "_stepped", count),
        }
        for kind, values in batch.told:
            takers[kind](*values)
        self._topics.newest |= batch.shown
        self._progress.append((time.monotonic(), self._history.end))
        self.has_news.set()

    def _begin(self, folder: Path) -> None:
        def build() -> Frames:
            scenario = load_scenario(folder)
            return Frames(scenario, self._history, self._ledger, self._meshes)

        async def build_aside() -> None:
            try:
                self.frames = await asyncio.to_thread(build)
            except Exception:
                # A run that is refused at its start takes its folder away, and says why.
                if folder.exists():
                    logging.exception("tandem: the scene cannot be shown")
            self.has_news.set()

        self.folder, self._building = folder, asyncio.create_task(build_aside())
        self.has_begun.set()
