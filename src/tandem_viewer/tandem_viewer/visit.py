"""What one page can ask of the viewer. Each public coroutine is a question."""

import asyncio
import itertools
import json
import math
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import NonNegativeFloat, PositiveFloat, validate_call

from tandem_agents.ajan.checks import check_agents
from tandem_core.errors import InputError
from tandem_core.scenario.loader import load_with_source
from tandem_geometry.scenario_checks import check_geometry
from tandem_rdf import syntax
from tandem_rdf.turtle import revision_text
from tandem_rdf.vocabulary import OWN
from tandem_viewer import offers
from tandem_viewer.film import Film
from tandem_viewer.live_run import Launch
from tandem_viewer.queries import QueryChecker
from tandem_viewer.scenery import Json
from tandem_viewer.stage import Stage
from tandem_web.addresses import Addresses

QUESTIONS = (
    *("frame", "series", "pace", "step", "stop", "offers", "models", "start", "replay", "save"),
    *("check_query", "turtle", "film_picture", "film_end"),
)
# Wall seconds for which a question for a frame waits for something new.
PATIENCE = 0.5
# A speed from here on means as fast as it can.
FLAT_OUT = 1e6


class Visit:
    """`film_path` is where this page's film goes. Without one, it goes into the run's folder."""

    def __init__(self, stage: Stage, checker: QueryChecker, film_path: Path | None) -> None:
        self._stage, self._checker, self._film_path = stage, checker, film_path
        self._sent: Json = {}
        self._film: Film | None = None

    def close(self) -> None:
        if self._film is not None:
            self._film.close()
            self._film = None

    @validate_call
    async def frame(self, time: float, layers: list[str], agent: str | None) -> Json:
        """Only the parts that differ from those that this page was last sent."""
        stage = self._stage
        news = self._news(time, layers, agent)
        if not news and stage.replay is None and stage.live is not None:
            stage.live.has_news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(stage.live.has_news.wait(), PATIENCE)
            news = self._news(time, layers, agent)
        return news

    def _news(self, time: float, layers: list[str], agent: str | None) -> Json:
        stage = self._stage
        if self._sent.get("number") != stage.number:
            self._sent = {}
        shown = stage.replay or stage.live
        parts = {"number": stage.number, **(shown.frame(time, layers, agent) if shown else {})}
        parts["can_save"] = bool(stage.live and stage.live.frames)
        sent, self._sent = self._sent, parts
        return {
            name: part
            for name, part in parts.items()
            if name not in sent or (part is not sent[name] and part != sent[name])
        }

    @validate_call
    async def series(self, name: str, since: float) -> Json | None:
        if (replay := self._stage.replay) is not None:
            return await asyncio.to_thread(replay.frames.series, name, since)
        frames = self._stage.live and self._stage.live.frames
        return frames.series(name, since) if frames else None

    @validate_call
    async def pace(self, speed: NonNegativeFloat) -> None:
        self._stage.running().set_speed(math.inf if speed >= FLAT_OUT else speed)

    async def step(self) -> None:
        self._stage.running().step()

    async def stop(self) -> None:
        self._stage.running().stop()

    async def offers(self) -> list[Json]:
        return await asyncio.to_thread(offers.scenarios, self._own_scenarios())

    async def models(self) -> list[str]:
        return await asyncio.to_thread(offers.models)

    @validate_call
    async def start(self, scenario: str, seed: int | None, overrides: list[str]) -> None:
        """Only what is on offer. A scenario that is refused leaves the present run alone."""
        if scenario not in (it["scenario"] for it in await self.offers()):
            raise InputError(f"{scenario[:200]!r} is not on offer")
        await asyncio.to_thread(_check, scenario, overrides, seed)
        await self._stage.start(Launch(scenario, seed, overrides), 1.0)

    async def replay(self) -> None:
        live = self._stage.live
        if live is None or live.folder is None or live.exit_status is None:
            raise InputError("a run can be replayed once it has ended")
        await self._stage.open_replay(live.folder)

    @validate_call
    async def save(self, name: str) -> Json:
        """What is wrong with the saved scenario is told, as the edits must not be lost over it."""
        stage, fault = self._stage, None
        if stage.live is None or stage.live.frames is None:
            raise InputError("there is no run whose edits could be saved")
        path = stage.saver.save(name, stage.live.launch, stage.live.frames, stage.edits)
        try:
            await asyncio.to_thread(_check, str(path), [], None)
        except InputError as error:
            fault = str(error)
        return {"path": str(path), "text": path.read_text(encoding="utf-8"), "fault": fault}

    @validate_call
    async def check_query(self, text: str, form: str) -> str | None:
        return await asyncio.to_thread(self._checker.fault, text, form)

    @validate_call
    async def turtle(self, nodes: list[dict[str, Any]]) -> str:
        """Of descriptions in expanded JSON-LD."""
        hosts = [self._stage.live.linked_data] if self._stage.live else []
        text = Addresses(*filter(None, hosts)).inward_text(json.dumps(nodes))
        return revision_text(syntax.parse(text.encode(), syntax.JSON_LD, OWN))

    @validate_call
    async def film_picture(self, picture: str, is_first: bool) -> None:
        if is_first:
            self.close()
        self._film = self._film or Film()
        self._film.add(picture)

    @validate_call
    async def film_end(self, kind: Literal["mp4", "webm", "gif"], rate: PositiveFloat) -> str:
        if self._film is None or self._stage.replay is None:
            raise InputError("there are no pictures of a replay")
        folder = self._stage.replay.folder
        names = (f"replay{'' if n == 1 else f'-{n}'}.{kind}" for n in itertools.count(1))
        path = self._film_path or next(folder / it for it in names if not (folder / it).exists())
        try:
            await self._film.finish(path, rate)
        finally:
            self.close()
        return str(path)

    def _own_scenarios(self) -> list[str | Path]:
        saved = [path for path in self._stage.saver.written if path.suffix == ".yaml"]
        return [*saved, *self._stage.started]


def _check(scenario: str, overrides: list[str], seed: int | None) -> None:
    loaded, source = load_with_source(scenario, overrides, seed)
    check_geometry(loaded, source)
    if loaded.behaviours or loaded.agents:
        check_agents(loaded, source)
