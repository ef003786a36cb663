"""What it costs a run to be watched. Drawing is the browser's work, and is not part of it."""

import asyncio
import itertools
import json
import os
import re
import signal
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from tandem_bringup.bench.scenario_bench import SEEDS
from tandem_bringup.bench.score import Score
from tandem_bringup.progress import say
from tandem_core.errors import RunError
from tandem_viewer.live_run import Launch

SCENARIO = "wing"
PAGE_TARGET = 1 / 1.1
# No slowdown, to within what this can measure.
STALLED_TARGET = 0.97
TURN = 0.5  # wall seconds
# As the page asks.
FRAME_PERIOD, SERIES_PERIOD = 0.04, 0.5
LAYERS = ["lidar", "map", "paths", "zones", "distance", "contacts", "risk", "camera"]
SIGNALS = ("robot.gap_to_people_m", "worker_1.rula", "robot.speed_m_s")
_FRAME = {"time": 0, "layers": LAYERS, "agent": "robot"}

# Is given the socket and a way to tell that the run has ended, and returns the frames it got.
Visitor = Callable[[aiohttp.ClientWebSocketResponse, Callable[[], bool]], Awaitable[int]]


def bench_viewer(name: str, seconds: float) -> list[Score]:
    visitors: dict[str, Visitor | None] = {"plain": None, "page": _follow, "stalled": _stall}
    wall, frames = dict.fromkeys(visitors, 0.0), 0
    for seed in SEEDS:
        say(f"measuring {SCENARIO}, seed {seed}: alone, with a page and with a stalled one")
        runs = {kind: _Run(seed, seconds, visitor) for kind, visitor in visitors.items()}
        asyncio.run(_in_turns(list(runs.values())))
        wall = {kind: wall[kind] + run.own_seconds for kind, run in runs.items()}
        frames += runs["page"].frames

    def score(kind: str, target: float, **more: float) -> Score:
        measured = {"slowed_percent": 100 * (wall[kind] / wall["plain"] - 1)}
        measured["real_time_factor"] = len(SEEDS) * seconds / wall[kind]
        return Score(f"{name}.{kind}", wall["plain"] / wall[kind], target, measured | more)

    return [
        score("page", PAGE_TARGET, frames_per_s=frames / wall["page"]),
        score("stalled", STALLED_TARGET),
    ]


class _Run:
    """One whose processes are stopped between its turns."""

    def __init__(self, seed: int, seconds: float, visitor: Visitor | None) -> None:
        self._launch = Launch(SCENARIO, seed, [f"duration={seconds}", "stop_when_done=false"])
        self._visitor, self._group = visitor, 0
        self._turns: list[tuple[float, float]] = []
        self.is_ticking = asyncio.Event()
        self.own_seconds, self.frames = 0.0, 0

    async def run(self) -> None:
        with tempfile.TemporaryDirectory(prefix="tandem-bench-") as folder:
            flags = [f"--out={folder}", *(["--view", "--speed=max"] if self._visitor else [])]
            process = await asyncio.create_subprocess_exec(
                *replace(self._launch, flags=flags).command(),
                stdout=asyncio.subprocess.DEVNULL,
                stderr=asyncio.subprocess.PIPE,
                process_group=0,
            )
            self._group, result = process.pid, Path(folder, "result.json")
            try:
                began, said = await self._listen(process, result)
            finally:
                self.is_ticking.set()
                self._signal(signal.SIGKILL)
                await process.wait()
            if not result.exists():
                raise RunError(f"the measurement broke off:\n{said[-2000:]}")
            # The recorder's wall time leaves out start-up and report.
            end = began + json.loads(result.read_text())["wall_seconds"]
            self.own_seconds = sum(max(min(stop, end) - start, 0) for start, stop in self._turns)

    async def take_turn(self) -> None:
        self._turns.append((start := time.monotonic(), start + TURN))
        self._signal(signal.SIGCONT)
        await asyncio.sleep(TURN)
        self._signal(signal.SIGSTOP)
        self._turns[-1] = start, time.monotonic()

    async def _listen(self, process: Any, result: Path) -> tuple[float, str]:
        """When its clock started, and all that it said."""
        began, said = 0.0, ""
        async with asyncio.TaskGroup() as visits:
            async for line in process.stderr:
                said += (text := line.decode(errors="replace"))
                if address := re.search(r"watch at (\S+)", text):
                    visits.create_task(self._visit(address[1], result.exists))
                elif "the clock is running" in text:
                    began = time.monotonic()
                    self._signal(signal.SIGSTOP)
                    self.is_ticking.set()
        return began, said

    async def _visit(self, address: str, has_ended: Callable[[], bool]) -> None:
        assert self._visitor is not None
        url = urlsplit(address)._replace(path="/socket").geturl()
        async with aiohttp.ClientSession() as web, web.ws_connect(url, max_msg_size=0) as socket:
            self.frames = await self._visitor(socket, has_ended)

    def _signal(self, number: signal.Signals) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._group, number)


async def _in_turns(runs: list[_Run]) -> None:
    """A machine's speed drifts by more than is measured here, so the runs alternate quickly."""
    tasks = []
    for run in runs:
        tasks.append(asyncio.create_task(run.run()))
        await run.is_ticking.wait()
    while going := [run for run, task in zip(runs, tasks, strict=True) if not task.done()]:
        for run in going:
            await run.take_turn()
    await asyncio.gather(*tasks)


async def _follow(socket: aiohttp.ClientWebSocketResponse, has_ended: Callable[[], bool]) -> int:
    """A page with every layer on, a tree open and three plots."""
    numbers, frames, plotted_at = itertools.count(), 0, 0.0
    newest = dict.fromkeys(SIGNALS, -1.0)

    async def ask(question: str, arguments: dict[str, Any]) -> Any:
        await socket.send_json([next(numbers), question, arguments])
        return (await socket.receive_json())["answer"]

    while not has_ended():
        due = time.monotonic() + FRAME_PERIOD
        frames += "poses" in await ask("frame", _FRAME)
        if due - plotted_at > SERIES_PERIOD:
            plotted_at = due
            for name, since in newest.items():
                series = await ask("series", {"name": name, "since": since})
                newest[name] = max([since, *(series["times"] if series else ())])
        await asyncio.sleep(due - time.monotonic())
    return frames


async def _stall(socket: aiohttp.ClientWebSocketResponse, has_ended: Callable[[], bool]) -> int:
    """A page that asks for a frame, and never reads again."""
    await socket.send_json([0, "frame", _FRAME])
    while not has_ended():
        await asyncio.sleep(SERIES_PERIOD)
    return 0
