"""What the viewer's pages are shown: one run at a time, live or recorded."""

import asyncio
from pathlib import Path

from tandem_core.errors import InputError
from tandem_viewer.edits import Edits
from tandem_viewer.live_run import Launch, LiveRun
from tandem_viewer.meshes import Meshes
from tandem_viewer.replay import Replay
from tandem_viewer.saving import Saver


class Stage:
    """A run that has ended stays as `live` while it is replayed, so that its edits can be saved.

    `number` counts what has been shown.
    """

    def __init__(self) -> None:
        self.meshes, self.saver, self.edits = Meshes(), Saver(Path.cwd()), Edits()
        self.live: LiveRun | None = None
        self.replay: Replay | None = None
        self.number = 0
        self.started: dict[str, None] = {}
        self._running: asyncio.Task[None] | None = None
        self._changing = asyncio.Lock()

    @property
    def is_running(self) -> bool:
        return self._changing.locked() or bool(self._running and not self._running.done())

    def running(self) -> LiveRun:
        if self.live is None or self.live.exit_status is not None:
            raise InputError("the run has ended")
        return self.live

    async def start(self, launch: Launch, speed: float) -> LiveRun:
        """The run before it is stopped first, and keeps what it has recorded."""
        async with self._changing:
            if self.live is not None:
                self.live.stop()
            await self.ended()
            self._show(None)
            self.live, self.edits = LiveRun(launch, speed, self.meshes), Edits()
            self._running = asyncio.create_task(self.live.run(is_first=not self.started))
            self.started[launch.scenario] = None
            return self.live

    async def ended(self) -> None:
        if self._running is not None:
            await asyncio.shield(self._running)

    async def open_replay(self, folder: Path) -> None:
        async with self._changing:
            self._show(await asyncio.to_thread(Replay, folder, self.meshes))

    def _show(self, replay: Replay | None) -> None:
        if self.replay is not None:
            self.replay.close()
        self.replay = replay
        self.number += 1
