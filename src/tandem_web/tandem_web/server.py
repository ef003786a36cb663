"""An event loop and an HTTP server on a thread of their own, so that no client can stall a run."""

import asyncio
import ipaddress
import logging
import os
import re
import secrets
import socket
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.http import HttpProcessingError

from tandem_core.errors import InputError
from tandem_core.scenario.values import HOST
from tandem_core.scenario.web import Web
from tandem_rdf.http import Refusal

MAX_BODY_BYTES = 2**20
TOKEN_VARIABLE, SHORTEST_TOKEN = "TANDEM_TOKEN", 16
LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A client that sends no HTTP, or hangs up, needs no traceback in the run's output."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | ConnectionError)


LOG = logging.getLogger(__name__)
LOG.addFilter(_is_our_fault)


def refusal(status: int, cause: str) -> web.Response:
    return web.json_response({"error": cause}, status=status)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Any page that the user's browser shows can send requests to loopback; those are refused."""

    def __init__(self, spec: Web, token: str) -> None:
        self._token = token
        self._names = (*LOOPBACK_NAMES, spec.host) if is_loopback(spec.host) else None
        if (token or self._names is None) and len(token) < SHORTEST_TOKEN:
            cause = f"web.host is {spec.host}, which other machines can reach, so " * (
                not self._names
            )
            raise InputError(
                f"{cause}{TOKEN_VARIABLE} must hold a secret of {SHORTEST_TOKEN} or more characters"
            )

    def check(self, request: web.Request) -> web.Response | None:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        try:
            origins = [urlsplit(origin)] if origin is not None else []
            if not re.fullmatch(HOST, host):
                is_own = False
            elif self._names is None:
                is_own = all(each.netloc == host for each in origins)
            else:
                is_own = all(it.hostname in self._names for it in (urlsplit(f"//{host}"), *origins))
        except ValueError:
            is_own = False
        if not is_own:
            return refusal(403, "this server answers only to its own name, and its own pages")
        # A browser cannot set a header on a WebSocket.
        header = request.headers.get("Authorization", "")
        given = re.sub(r"(?i)^bearer +", "", header) or request.query.get("access_token", "")
        if self._token and not secrets.compare_digest(*(_bytes(it) for it in (given, self._token))):
            response = refusal(401, "send the run's token as 'Authorization: Bearer TOKEN'")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        return None


class Server:
    """The loop runs from the moment it is made. `host` is `name:port`, once it listens."""

    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self.host: str | None = None
        self._runner: web.AppRunner | None = None
        self._thread = threading.Thread(target=self.loop.run_forever, name="web", daemon=True)
        self._thread.start()

    def start(self, work: Coroutine[Any, Any, Any]) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(work, self.loop)

    def listen(self, spec: Web, routes: list[web.RouteDef]) -> None:
        guard = Guard(spec, os.environ.get(TOKEN_VARIABLE, ""))

        @web.middleware
        async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
            if (refused := guard.check(request)) is not None:
                return refused
            try:
                return await handler(request)
            except web.HTTPError as error:
                return refusal(error.status, error.text or error.reason)
            except Refusal as error:
                return refusal(error.status, str(error))

        app = web.Application(middlewares=[guarded], client_max_size=MAX_BODY_BYTES)
        app.add_routes(routes)
        self._runner = web.AppRunner(app, access_log=None, logger=LOG, shutdown_timeout=0.5)
        self.start(self._runner.setup()).result()
        try:
            self.start(web.TCPSite(self._runner, spec.host, spec.port).start()).result()
        except (OSError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number).lower() if number > 0 else "the host is unknown"
            place = f"web.port is {spec.port} on {spec.host}"
            raise InputError(f"{place}: {cause}; 0 takes a free port") from None
        name = socket.gethostname() if spec.host in ("0.0.0.0", "::") else spec.host
        self.host = f"{f'[{name}]' if ':' in name else name}:{self._runner.addresses[0][1]}"

    def close(self, farewell: Callable[[], Awaitable[None]]) -> None:
        async def shut_down() -> None:
            try:
                await farewell()
                if self._runner is not None:
                    await self._runner.cleanup()
                others = asyncio.all_tasks() - {asyncio.current_task()}
                for task in others:
                    task.cancel()
                await asyncio.gather(*others, return_exceptions=True)
            finally:
                self.loop.stop()

        self.start(shut_down())
        self._thread.join(timeout=5)


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
