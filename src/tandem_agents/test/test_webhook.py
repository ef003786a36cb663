import base64
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from tandem_agents.ports import Finding, Sighting
from tandem_agents.webhook import Webhook, alert_json


@contextmanager
def receiver(statuses):
    """A loopback server that replies with each status in turn. None never replies."""
    bodies, over = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            status = statuses[len(bodies) - 1]
            if status is None:
                over.wait(10)
                return
            self.send_response(status)
            self.send_header("Location", "/moved")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/secret", bodies
        over.set()
        server.shutdown()


def deliver(statuses, timeout=5.0):
    warnings = []
    with receiver(statuses) as (url, bodies):
        webhook = Webhook(url, warnings.append, timeout=timeout, pause=0.01)
        webhook.post(b"{}")
        webhook.flush()
    return bodies, warnings


def test_a_server_error_is_retried():
    assert deliver([503, 204]) == ([b"{}", b"{}"], [])


@pytest.mark.parametrize("statuses", [[404], [302], [500, 500, 500]])
def test_a_refusal_is_logged_without_the_address(statuses):
    bodies, warnings = deliver(statuses)
    assert len(bodies) == len(statuses)
    assert warnings == [f"the alert did not reach the webhook: HTTP status {statuses[0]}"]


def test_a_silent_server_is_given_up_on():
    _, warnings = deliver([None] * 3, timeout=0.1)
    assert "webhook" in warnings[0]


def test_the_body_holds_place_and_picture():
    finding = Finding(
        3.0, Sighting(np.array([1.5, 2.0]), 0.25, "fallen", True), "hall", b"\xff\xd8"
    )
    alert = json.loads(alert_json("robot", 4.5, "fall", finding))
    assert base64.b64decode(alert.pop("picture_jpeg_base64")) == b"\xff\xd8"
    assert alert == {
        "format_version": 1,
        "robot": "robot",
        "time_s": 4.5,
        "reason": "fall",
        "room": "hall",
        "position_m": {"x": 1.5, "y": 2.0, "z": 0.25},
        "posture": "fallen",
    }
