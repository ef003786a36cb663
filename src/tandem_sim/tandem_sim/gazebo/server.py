"""A Gazebo server inside this process, which may outlive a run with the fixed part of its world."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from gz import sim as gz_sim
from gz.msgs.boolean_pb2 import Boolean

from tandem_core.errors import RunError
from tandem_sim.gazebo import complaints
from tandem_sim.gazebo.inbox import Inbox
from tandem_sim.gazebo.process import own_signal_handlers, prepare_process
from tandem_sim.gazebo.world_sdf import WORLD
from tandem_sim.scene import Scene

SERVICE_TIMEOUT_MS = 5000


class Server:
    """`servo` is called before each step. `fixed` describes what may be kept of its world."""

    def __init__(self, world_file: Path, scene: Scene, fixed: str) -> None:
        prepare_process()
        complaints.listen()
        self.fixed, self.inbox = fixed, Inbox(scene)
        self.servo: Callable[[], None] = lambda: None
        self.ecm: Any = None
        with own_signal_handlers():
            self._fixture: Any = gz_sim.TestFixture(str(world_file))
        self._fixture.on_pre_update(self._before_step)
        self._fixture.finalize()
        self._server = self._fixture.server()
        self._server.run(True, 1, False)
        if not self._server.has_entity("floor", 0):
            raise RunError("Gazebo could not load the world; its own message is above")

    def _before_step(self, _info: object, ecm: Any) -> None:
        # The server owns this one manager for its whole life, and is idle between our calls.
        self.ecm = ecm
        self.servo()

    def run(self, steps: int) -> None:
        """Their contacts and efforts are in the inbox when it returns."""
        self._server.run(True, steps, False)
        self.inbox.catch_up()
        if diverged := complaints.divergence():
            raise diverged

    def command(self, service: str, request: Any) -> None:
        answered, accepted = self.inbox.node.request(
            f"/world/{WORLD}/{service}", request, type(request), Boolean, SERVICE_TIMEOUT_MS
        )
        if not (answered and accepted.data):
            raise RunError(f"Gazebo did not take a request to {service} {request.name}")

    def close(self) -> None:
        self.inbox.close()
        self._server = self._fixture = self.ecm = None


class _Shelf:
    is_open = False
    server: Server | None = None


def keep_worlds() -> None:
    """From now on, a run leaves its floor and furniture loaded for a next one that has the same."""
    _Shelf.is_open = True


def is_keeping_worlds() -> bool:
    return _Shelf.is_open


def keep(server: Server) -> None:
    _Shelf.server = server


def take_kept(fixed: str) -> Server | None:
    """A kept server with another world is closed."""
    server, _Shelf.server = _Shelf.server, None
    if server is not None and server.fixed != fixed:
        server.close()
        return None
    return server
