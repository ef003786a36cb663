"""An HTTP server on loopback, on a thread of its own so that no client can stall a run."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from aiohttp import web

from tandem_core.errors import InputError

HOST = "127.0.0.1"
MAX_BODY_BYTES = 2**20
_OWN_NAMES = (HOST, "localhost")

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def refusal(status: int, cause: str) -> web.Response:
    return web.json_response({"error": cause}, status=status)


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any page that the user's browser shows can send requests to loopback; those are refused."""
    for address in (f"//{request.host}", request.headers.get("Origin", f"//{HOST}")):
        try:
            is_own = urlsplit(address).hostname in _OWN_NAMES
        except ValueError:
            is_own = False
        if not is_own:
            return refusal(403, f"this server answers only to {' and '.join(_OWN_NAMES)}")
    try:
        return await handler(request)
    except web.HTTPError as error:
        return refusal(error.status, error.text or error.reason)


class Server:
    """Listens from the moment it is made. Port 0 takes a free one."""

    def __init__(self, port: int, routes: list[web.RouteDef]) -> None:
        app = web.Application(middlewares=[_guard], client_max_size=MAX_BODY_BYTES)
        app.add_routes(routes)
        self.loop = asyncio.new_event_loop()
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
        self.loop.run_until_complete(self._runner.setup())
        try:
            self.loop.run_until_complete(web.TCPSite(self._runner, HOST, port).start())
        except OSError as error:
            self.loop.close()
            cause = os.strerror(error.errno or 0).lower()
            raise InputError(f"web.port is {port}: {cause}; 0 takes a free port") from None
        self.address = f"http://{HOST}:{self._runner.addresses[0][1]}"
        self._thread = threading.Thread(target=self.loop.run_forever, name="web", daemon=True)
        self._thread.start()

    def close(self, farewell: Callable[[], Awaitable[None]]) -> None:
        async def shut_down() -> None:
            try:
                await farewell()
                await self._runner.cleanup()
            finally:
                self.loop.stop()

        asyncio.run_coroutine_threadsafe(shut_down(), self.loop)
        self._thread.join(timeout=5)
