"""What it costs a run to be watched. Drawing is the browser's work, and is not part of it."""

import asyncio
import itertools
import json
import re
import tempfile
import time
from collections.abc import Awaitable, Callable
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
# Two runs that are the same differ by about this much.
STALLED_TARGET = 0.97
# As the page asks.
FRAME_PERIOD, SERIES_PERIOD = 0.04, 0.25
LAYERS = ["lidar", "map", "paths", "zones", "distance", "contacts", "risk", "camera"]
SIGNALS = ("robot.gap_to_people_m", "worker_1.rula", "robot.speed_m_s")
_FRAME = {"time": 0, "layers": LAYERS, "agent": "robot"}

# Is given the socket and a way to tell that the run has ended, and returns the frames it got.
Visitor = Callable[[aiohttp.ClientWebSocketResponse, Callable[[], bool]], Awaitable[int]]


def bench_viewer(name: str, seconds: float) -> list[Score]:
    visitors: dict[str, Visitor | None] = {"plain": None, "page": _follow, "stalled": _stall}
    wall, frames = dict.fromkeys(visitors, 0.0), 0
    for turn, seed in enumerate(SEEDS):
        # Each comes first once, so that a machine's drift favours none.
        for kind in [*visitors][turn:] + [*visitors][:turn]:
            say(f"measuring {SCENARIO}, seed {seed}: {kind}")
            spent, count = asyncio.run(_measure(seed, seconds, visitors[kind]))
            wall[kind], frames = wall[kind] + spent, frames + count

    def score(kind: str, target: float, **more: float) -> Score:
        measured = {"slowed_percent": 100 * (wall[kind] / wall["plain"] - 1)}
        measured["real_time_factor"] = len(SEEDS) * seconds / wall[kind]
        return Score(f"{name}.{kind}", wall["plain"] / wall[kind], target, measured | more)

    return [
        score("page", PAGE_TARGET, frames_per_s=frames / wall["page"]),
        score("stalled", STALLED_TARGET),
    ]


async def _measure(seed: int, seconds: float, visitor: Visitor | None) -> tuple[float, int]:
    """The run's own wall time, which leaves out start-up and report."""
    with tempfile.TemporaryDirectory(prefix="tandem-bench-") as folder:
        flags = [f"--out={folder}", *(["--view", "--speed=max"] if visitor else [])]
        launch = Launch(SCENARIO, seed, [f"duration={seconds}", "stop_when_done=false"], flags)
        process = await asyncio.create_subprocess_exec(
            *launch.command(), stdout=asyncio.subprocess.DEVNULL, stderr=asyncio.subprocess.PIPE
        )
        assert process.stderr is not None
        result, said, count = Path(folder, "result.json"), "", 0
        async for line in process.stderr:
            said += line.decode(errors="replace")
            if visitor and (address := re.search(r"watch at (\S+)", line.decode(errors="replace"))):
                url = urlsplit(address[1])._replace(path="/socket").geturl()
                async with (
                    aiohttp.ClientSession() as session,
                    session.ws_connect(url, max_msg_size=0) as socket,
                ):
                    count = await visitor(
                        socket, lambda: result.exists() or process.returncode is not None
                    )
        await process.wait()
        if not result.exists():
            raise RunError(f"the measurement broke off:\n{said[-2000:]}")
        return json.loads(result.read_text())["wall_seconds"], count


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
