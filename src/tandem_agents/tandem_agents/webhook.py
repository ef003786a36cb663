"""Posts alerts to a web address, from a thread that the run never waits for."""

import base64
import json
import threading
import time
from collections.abc import Callable
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from tandem_agents.ports import Finding

_ATTEMPTS = 3
_WORTH_RETRYING = (408, 429)  # and every error of the server's own


def alert_json(robot: str, seconds: float, reason: str, finding: Finding) -> bytes:
    """The body of the post."""
    sighting = finding.sighting
    x, y = (round(float(value), 3) for value in sighting.xy)
    alert = {
        "format_version": 1,
        "robot": robot,
        "time_s": round(seconds, 3),
        "reason": reason,
        "room": finding.room,
        "position_m": {"x": x, "y": y, "z": round(sighting.height, 3)},
        "posture": sighting.posture,
        "picture_jpeg_base64": base64.b64encode(finding.jpeg).decode("ascii"),
    }
    return json.dumps(alert).encode()


class _NoRedirects(HTTPRedirectHandler):
    """urllib would follow with a GET that has lost the alert, and call that a success."""

    def redirect_request(self, *_arguments: object, **_options: object) -> None:
        return None


class Webhook:
    """`warn` is told of a failure, without the address, which often holds a secret."""

    def __init__(
        self, url: str, warn: Callable[[str], object], timeout: float = 2.0, pause: float = 0.5
    ) -> None:
        self._url = url
        self._warn = warn
        self._timeout = timeout
        self._pause = pause
        self._threads: list[threading.Thread] = []

    def post(self, body: bytes) -> None:
        thread = threading.Thread(target=self._deliver, args=(body,), name="webhook", daemon=True)
        self._threads.append(thread)
        thread.start()

    def flush(self) -> None:
        """Wait for the posts under way, but no longer than their attempts should take."""
        for thread in self._threads:
            thread.join(_ATTEMPTS * (self._timeout + self._pause))
            if thread.is_alive():
                self._warn("the webhook had not taken the alert when the run ended")
        self._threads.clear()

    def _deliver(self, body: bytes) -> None:
        cause = ""
        for attempt in range(_ATTEMPTS):
            time.sleep(self._pause if attempt else 0)
            try:
                self._send(body)
                return
            except HTTPError as error:
                cause = f"HTTP status {error.code}"
                error.close()
                if error.code < 500 and error.code not in _WORTH_RETRYING:
                    break
            except OSError as error:
                cause = str(getattr(error, "reason", error))
            except (HTTPException, ValueError) as error:
                cause = f"a bad address or reply ({type(error).__name__})"
        self._warn(f"the alert did not reach the webhook: {cause}")

    def _send(self, body: bytes) -> None:
        # A proxy cannot reach this machine's loopback.
        local = urlsplit(self._url).hostname in ("localhost", "127.0.0.1", "::1")
        opener = build_opener(_NoRedirects, ProxyHandler({} if local else None))
        request = Request(self._url, body, {"Content-Type": "application/json"})
        opener.open(request, timeout=self._timeout).close()
