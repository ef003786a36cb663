"""The commands that serve the page: `run --view` and `replay`."""

import asyncio
import math
import signal
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from tandem_bringup.exit_status import GOAL_MET, OUR_FAULT
from tandem_bringup.progress import StatusLine, say
from tandem_bringup.salvage import how_to_score
from tandem_core.errors import InputError, RunError
from tandem_viewer.browser import headless_browser
from tandem_viewer.film import MOST_PICTURES, kind_of
from tandem_viewer.live_run import Launch
from tandem_viewer.server import Export, Viewer
from tandem_viewer.stage import Stage

# Wall seconds: for a page to come back once it is gone, and for a browser to render a picture.
RELOAD_PATIENCE, PICTURE_PATIENCE = 3.0, 180.0
POLL_PERIOD = 0.1


@dataclass(frozen=True)
class Take:
    """The part of a replay that is filmed. `speed` is simulated seconds a second of film."""

    start: float
    end: float
    speed: float
    width: int
    rate: float


def read_speed(text: str) -> float:
    try:
        speed = math.inf if text.strip().lower() == "max" else float(text)
    except ValueError:
        speed = math.nan
    if not speed >= 0:
        raise InputError(f"--speed is {text!r}; give a multiple of real time, 0 for paused, or max")
    return speed


class _Signals:
    """Passes a signal on to the run, and remembers it."""

    def __init__(self, stage: Stage) -> None:
        self.heard: signal.Signals | None = None
        self._stage = stage
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, self._hear, number)

    def _hear(self, number: signal.Signals) -> None:
        self.heard = number
        if self._stage.live is not None:
            self._stage.live.stop(number)


@asynccontextmanager
async def _viewer(stage: Stage, export: Export | None = None) -> AsyncIterator[Viewer]:
    viewer = Viewer(stage, export)
    try:
        yield viewer
    finally:
        await viewer.close()


async def view_run(launch: Launch, port: int, speed: float) -> int:
    """Returns the exit status of the run that the command asked for."""
    signals = _Signals(stage := Stage())
    async with _viewer(stage) as viewer:
        address = await viewer.listen(port)
        run = await stage.start(launch, speed)
        while not run.has_begun.is_set() and stage.is_running:
            await asyncio.sleep(POLL_PERIOD)
        if run.has_begun.is_set():
            say(f"watch at {address}")
        is_told = is_mourned = False
        while stage.is_running or not signals.heard:
            if run.killed_by and not is_mourned:
                is_mourned, hint = True, f"; {how_to_score(run.folder)}" if run.folder else ""
                say(f"the run was killed by {run.killed_by.name}, so there is no report{hint}")
            is_refused = stage.live is run and not (run.folder and run.folder.exists())
            if not stage.is_running and (is_refused or not _is_wanted(viewer)):
                break
            if not stage.is_running and not is_told:
                say("the run has ended; its page stays open for a replay, until Ctrl-C")
            is_told = not stage.is_running
            await asyncio.sleep(POLL_PERIOD)
    return OUR_FAULT if run.exit_status is None else run.exit_status


def _is_wanted(viewer: Viewer) -> bool:
    """Somebody at a terminal may yet open the page. A script waits only for pages that are open."""
    has_just_left = viewer.left_at and time.monotonic() - viewer.left_at < RELOAD_PATIENCE
    return bool(sys.stderr.isatty() or viewer.pages or has_just_left)


async def view_replay(folder: Path, port: int) -> int:
    signals = _Signals(stage := Stage())
    await stage.open_replay(folder)
    async with _viewer(stage) as viewer:
        say(f"replaying at {await viewer.listen(port)}")
        while stage.is_running or not signals.heard:
            await asyncio.sleep(POLL_PERIOD)
    return GOAL_MET


async def export_film(folder: Path, path: Path, take: Take) -> int:
    kind = kind_of(path)
    if path.exists() or not path.parent.is_dir():
        raise InputError("exists already" if path.exists() else "is in no folder that exists", path)
    signals = _Signals(stage := Stage())
    await stage.open_replay(folder)
    assert stage.replay is not None
    end = min(take.end, length := stage.replay.frames.history.end)
    if take.start >= end:
        raise InputError(f"--start must come before --end, and the run lasts {length:g} s")
    if (total := math.floor((end - take.start) / take.speed * take.rate) + 1) > MOST_PICTURES:
        raise InputError(f"that takes {total:,} pictures, and the most is {MOST_PICTURES:,}")
    answers: asyncio.Queue[tuple[str, str | None]] = asyncio.Queue()
    export = Export(path.resolve(), lambda *answer: answers.put_nowait(answer))
    async with _viewer(stage, export) as viewer:
        address = await viewer.listen(0, film=kind, **asdict(take) | {"end": end})
        with headless_browser(address) as browser:
            line, count, heard_at = StatusLine(), 0, time.monotonic()
            while not signals.heard:
                if answers.empty():
                    is_silent = count < total and time.monotonic() - heard_at > PICTURE_PATIENCE
                    if browser.poll() is not None or is_silent:
                        raise RunError("the browser ended or fell silent before the film was done")
                    await asyncio.sleep(POLL_PERIOD)
                    continue
                question, error = answers.get_nowait()
                if error is not None:
                    raise RunError(error)
                if question == "film_end":
                    print(f"Wrote {path}: {count} pictures.")
                    return GOAL_MET
                if question == "film_picture":
                    count, heard_at = count + 1, time.monotonic()
                    line.update(f"{count} of {total} pictures".__str__)
    return 128 + signals.heard
