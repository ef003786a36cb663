"""A CLICK round trip without physics, beside one against pclick's demo server.

Both are timed by pclick's own client, and exchange the same amount: two joints, a sensor and a box.
"""

import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from tandem_bringup.bench.score import Score
from tandem_bringup.progress import say
from tandem_core.errors import RunError
from tandem_core.parent_death import end_with_parent

PCLICK = Path(sys.prefix, "peers", "pclick", "bin", "python")
TARGET, TURNS = 1 / 1.2, 5
PATIENCE = 60.0  # seconds for a server to start


def bench_click(name: str, seconds: float) -> list[Score]:
    if not PCLICK.exists():
        raise RunError(f"this benchmark needs pclick in an environment of its own, at {PCLICK}")
    say("measuring round trips against our server and pclick's, in turns")
    servers: dict[str, list[str | Path]] = {
        "ours": [sys.executable, "-P", "-m", f"{__package__}.click_echo"],
        "demo": [PCLICK, "-I", "-m", "pclick.demo.server", "--addr"],
    }
    trips: dict[str, list[float]] = {key: [] for key in servers}
    for key in TURNS * list(servers):
        with _serving(servers[key]) as address:
            trips[key].append(_round_trip(address, seconds / (2 * TURNS)))
    ours, demo = (1e6 * median(it) for it in trips.values())
    return [Score(name, demo / ours, TARGET, {"round_trip_us": ours, "demo_round_trip_us": demo})]


@contextmanager
def _serving(command: list[str | Path]) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    tied = partial(end_with_parent, os.getpid(), signal.SIGKILL)
    with subprocess.Popen([*command, address], preexec_fn=tied) as server:
        try:
            yield address
        finally:
            server.kill()


def _round_trip(address: str, seconds: float) -> float:
    command = [PCLICK, "-I", Path(__file__).with_name("click_measure.py"), address, str(seconds)]
    try:
        return float(json.loads(subprocess.check_output(command, timeout=PATIENCE + seconds)))  # type: ignore[arg-type]
    except subprocess.SubprocessError:
        raise RunError(f"no round trip could be measured at {address}") from None
