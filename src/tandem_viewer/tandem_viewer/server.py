"""The viewer's web server: the page, its socket, meshes, and the way to the run's Linked Data."""

import asyncio
import json
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import aiohttp
from aiohttp import web
from pydantic import ValidationError

from tandem_core.errors import InputError, RunError
from tandem_core.scenario.web import Web
from tandem_viewer.passage import PREFIX, Passage
from tandem_viewer.queries import QueryChecker
from tandem_viewer.scenery import Json
from tandem_viewer.stage import Stage
from tandem_viewer.visit import QUESTIONS, Visit
from tandem_web.server import LOG, MAX_BODY_BYTES, TOKEN_VARIABLE, Guard, Handler, refusal

PAGE = Path(__file__).resolve().parent / "page"
MAX_MESSAGE_BYTES, MOST_OPEN_QUESTIONS = 64 * 2**20, 16
# The code with which a socket is closed for good.
GOODBYE = 4001
# The page may load nothing from elsewhere, and no name that slipped into it could run.
_POLICY = "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"


@dataclass
class Export:
    """A film that the command line awaits. `on_answer` hears each question's name and error."""

    path: Path
    on_answer: Callable[[str, str | None], None]


class Viewer:
    """`pages` counts those that are open, and `left_at` is when the last one went."""

    def __init__(self, stage: Stage, export: Export | None = None) -> None:
        self._stage, self._export = stage, export
        self._token = os.environ.get(TOKEN_VARIABLE, "")
        self._guard, self._checker = Guard(Web(), self._token), QueryChecker()
        self._passage = Passage(stage)
        self._sockets: set[web.WebSocketResponse] = set()
        self._runner: web.AppRunner | None = None
        self.left_at: float | None = None

    @property
    def pages(self) -> int:
        return len(self._sockets)

    async def listen(self, port: int, **parameters: Any) -> str:
        """On loopback. Returns the page's address, with these parameters."""

        @web.middleware
        async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
            # A browser sends no token for a page's scripts, which are no secret.
            refused = self._guard.check(request)
            is_ours = request.path == "/" or request.path.startswith("/page/")
            if refused is not None and not (is_ours and refused.status == 401):
                return refused
            response = await handler(request)
            if not response.prepared:
                response.headers["Content-Security-Policy"] = _POLICY
                response.headers["X-Content-Type-Options"] = "nosniff"
                response.headers.setdefault("Cache-Control", "no-cache")
            return response

        app = web.Application(middlewares=[guarded], client_max_size=MAX_BODY_BYTES)
        app.add_routes([
            web.get("/", self._page),
            web.get("/socket", self._converse),
            web.get("/meshes/{key}", self._mesh),
            web.static("/page", PAGE),
            web.route("*", PREFIX + "/{path:.*}", self._passage.pass_on),
        ])  # fmt: skip
        self._runner = web.AppRunner(app, access_log=None, logger=LOG, shutdown_timeout=0.5)
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, "127.0.0.1", port).start()
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
            raise InputError(f"--port is {port}: {cause}; 0 takes a free port") from None
        query = urlencode(parameters | ({"access_token": self._token} if self._token else {}))
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}/{'?' * bool(query)}{query}"

    async def close(self) -> None:
        """Pages are told, so that they do not try to reconnect."""
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await asyncio.gather(*(it.close(code=GOODBYE) for it in list(self._sockets)))
        await self._passage.close()
        if self._runner is not None:
            await self._runner.cleanup()
        self._checker.close()

    async def _page(self, _request: web.Request) -> web.StreamResponse:
        return web.FileResponse(PAGE / "index.html")

    async def _mesh(self, request: web.Request) -> web.Response:
        if (key := request.match_info["key"]) not in self._stage.meshes:
            return refusal(404, "there is no such mesh")
        try:
            data = await asyncio.to_thread(self._stage.meshes.__getitem__, key)
        except InputError as error:
            return refusal(422, str(error))
        return web.Response(body=data, headers={"Cache-Control": "max-age=86400"})

    async def _converse(self, request: web.Request) -> web.StreamResponse:
        """A page gets only what it asks for, so one that has stalled costs nothing."""
        socket = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, compress=False)
        await socket.prepare(request)
        visit = Visit(self._stage, self._checker, self._export.path if self._export else None)
        open_questions: set[asyncio.Task[None]] = set()
        self._sockets.add(socket)
        try:
            async for message in socket:
                if message.type is aiohttp.WSMsgType.TEXT:
                    open_questions.add(
                        asyncio.create_task(self._reply(socket, visit, message.data))
                    )
                open_questions = {task for task in open_questions if not task.done()}
                if len(open_questions) >= MOST_OPEN_QUESTIONS:
                    await asyncio.wait(open_questions, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._sockets.discard(socket)
            self.left_at = time.monotonic()
            visit.close()
        return socket

    async def _reply(self, socket: web.WebSocketResponse, visit: Visit, text: str) -> None:
        reply: Json = {"id": None}
        question = ""
        try:
            reply["id"], question, arguments = _read(text)
            reply["answer"] = await getattr(visit, question)(**arguments)
        except (InputError, RunError) as error:
            reply["error"] = str(error)
        except ValidationError as error:
            fault = error.errors()[0]
            reply["error"] = f"{fault['loc'][0]}: {fault['msg']}"
        except Exception as error:
            logging.exception("tandem: this is a fault in Tandem, not in your input")
            reply["error"] = f"a fault in Tandem: {error!r}"
        with suppress(ConnectionError):
            await socket.send_str(json.dumps(reply, separators=(",", ":")))
        if self._export is not None:
            self._export.on_answer(question, reply.get("error"))


def _read(text: str) -> tuple[int, str, Json]:
    with suppress(ValueError, TypeError, RecursionError):
        number, question, arguments = json.loads(text)
        if question in QUESTIONS and isinstance(arguments, dict):
            return int(number), question, arguments
    raise InputError("send a number, a question and its arguments")
