"""Passes a page's requests on to the run's Linked Data, and notes those that change it."""

import asyncio

import aiohttp
from aiohttp import web

from tandem_rdf.http import Message
from tandem_rdf.vocabulary import OWN
from tandem_viewer.stage import Stage
from tandem_web.addresses import Addresses
from tandem_web.ldp import READS
from tandem_web.server import refusal

PREFIX = "/run"
# Wall seconds without an answer, after which a paused run is given another tick.
NUDGE_PERIOD = 0.05
_ASKED = ("Accept", "Authorization", "Content-Type", "Slug")
_ANSWERED = ("Content-Type", "Location")


class Passage:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._session = aiohttp.ClientSession()

    async def close(self) -> None:
        await self._session.close()

    async def pass_on(self, incoming: web.Request) -> web.Response:
        """A poll may cross the run's end, which is no error for the browser's console."""
        response = await self._answer(incoming)
        is_late_poll = response.status == 503 and "Tandem-Poll" in incoming.headers
        return web.Response(status=204) if is_late_poll else response

    async def _answer(self, incoming: web.Request) -> web.Response:
        run, edits = self._stage.live, self._stage.edits
        if run is None or run.exit_status is not None:
            return refusal(503, "the run has ended")
        if run.linked_data is None or run.frames is None:
            return refusal(503, "this run has no Linked Data, or not yet")
        path, body = incoming.raw_path.removeprefix(PREFIX), await incoming.read()
        headers = {name: incoming.headers[name] for name in _ASKED if name in incoming.headers}
        lower = {name.lower(): value for name, value in headers.items()}
        request = Addresses(run.linked_data).inward(
            Message(incoming.method, OWN + path, lower, body)
        )
        if incoming.method not in READS:
            edits.expect(request, run.frames)
        address = f"http://{run.linked_data}{path}"
        exchange = asyncio.create_task(self._exchange(incoming.method, address, headers, body))
        while not (await asyncio.wait([exchange], timeout=NUDGE_PERIOD))[0]:
            run.nudge()
        response = exchange.result()
        if incoming.method not in READS and response.status < 300:
            edits.note(request, response.headers.get("Location", ""))
        return response

    async def _exchange(
        self, method: str, address: str, headers: dict[str, str], body: bytes
    ) -> web.Response:
        try:
            async with self._session.request(
                method, address, headers=headers, data=body or None, allow_redirects=False
            ) as reply:
                kept = {name: reply.headers[name] for name in _ANSWERED if name in reply.headers}
                return web.Response(
                    status=reply.status, headers=kept, body=await reply.read() or None
                )
        except (aiohttp.ClientError, TimeoutError):
            return refusal(503, "the run has ended")
