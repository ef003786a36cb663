"""`run --view` and `replay` as commands: what watching leaves alone, and what is refused."""

import itertools
import json
import os
import shutil
import signal
import socket
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from page_client import address_of
from web_client import Client, until
from websockets.sync.client import connect

PROGRAMS = Path(__file__).parent / "programs"
VERSION_1 = Path(__file__).parent.parent / "src/tandem_evaluation/test/data/version_1"
LAYERS = ["lidar", "map", "paths", "zones", "distance", "contacts", "risk", "camera"]


class Visitor:
    """Asks what a page asks."""

    def __init__(self, connection):
        self._connection, self._numbers, self.state = connection, itertools.count(), {}

    def __call__(self, question, **arguments):
        self._connection.send(json.dumps([next(self._numbers), question, arguments]))
        return json.loads(self._connection.recv(120))

    def look(self, time=0):
        self.state |= self("frame", time=time, layers=LAYERS, agent="robot")["answer"]
        return self.state

    def until(self, mode):
        until(lambda: self.look()["status"]["mode"] == mode)


@contextmanager
def visit(command):
    address = urlsplit(address_of(command))._replace(scheme="ws", path="/socket").geturl()
    with connect(address, max_size=None) as connection:
        yield Visitor(connection)


@pytest.mark.parametrize(
    ("scenario", "overrides"),
    [
        ("apartment", ["duration=2"]),
        ("free_toss", []),
        pytest.param("wing", ["duration=8"], marks=pytest.mark.long),
        pytest.param("nails", ["duration=3"], marks=pytest.mark.long),
        pytest.param("toss", [], marks=pytest.mark.long),
    ],
)
def test_watching_pausing_and_stepping_do_not_change_the_trace(tandem, scenario, overrides):
    watched = tandem.start_run(scenario, *overrides, flags=["--view", "--speed=0", "--json"])
    with visit(watched) as ask:
        ask.until("paused")
        for _ in range(3):
            before = ask.look()["time"]
            ask("step")
            until(lambda before=before: ask.look()["time"] > before)
        for name in ask.state["signals"]:
            assert ask("series", name=name, since=-1)["answer"]["times"], name
        ask("pace", speed=1e9)
        ask.until("ended")
    plain = tandem.run(scenario, *overrides)
    assert watched.status == plain.status
    assert json.loads(watched.stdout)["trace_sha256"] == plain.result["trace_sha256"]


@pytest.mark.long
def test_a_run_of_processes_is_watched_and_paused(tandem):
    run = tandem.start_run(PROGRAMS / "empty_room.yaml", flags=["--view", "--processes"])
    with visit(run) as ask:
        ask.until("running")
        ask("pace", speed=0)
        until(lambda: not ask("frame", time=0, layers=LAYERS, agent="robot")["answer"])
        assert "robot" in ask.look()["poses"]
        ask("stop")
        ask.until("ended")
    assert run.result["details"]["ended_by"] == "interruption"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "wnig", "--view"], "there is no scenario 'wnig'"),
        (["run", "wing", "--view", "--speed=fast"], "--speed is 'fast'"),
        (["run", "wing", "--speed=2"], "need --view"),
        (["replay", "nowhere"], "nowhere: is no folder"),
        (["replay", "."], "holds no run.h5"),
        (["replay", VERSION_1, "--export=film.avi"], "a film's name ends in .mp4"),
        (["replay", VERSION_1, "--export=a.gif", "--start=9999"], "--start must come before"),
    ],
)
def test_bad_input_is_refused_without_an_address(tandem, arguments, cause):
    command = tandem(*arguments)
    assert (command.status, cause in command.stderr) == (2, True), command.stderr
    assert "http://" not in command.stderr
    assert "Traceback" not in command.stderr


def test_a_port_that_is_in_use_is_named(tandem):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = tandem("run", "wing", "--view", "--port", taken.getsockname()[1])
    assert (command.status, "address already in use" in command.stderr) == (2, True)
    assert not (command.logs / "runs").exists()


def test_a_recording_of_the_first_version_replays_behind_its_token(tandem, tmp_path):
    folder, token = shutil.copytree(VERSION_1, tmp_path / "old run"), "a secret of some length"
    replay = tandem.start("replay", folder, env=os.environ | {"TANDEM_TOKEN": token})
    with visit(replay) as ask:
        end = json.loads((folder / "result.json").read_text())["sim_seconds"]
        assert ask.look(1e6)["time"] == pytest.approx(end)
        assert ask("pace", speed=1)["error"] == "the run has ended"
        assert (
            "is not on offer" in ask("start", scenario=str(folder), seed=0, overrides=[])["error"]
        )
        assert ask("frame", time="soon", layers=[], agent=None)["error"].startswith("time: ")
        assert "send a number" in ask("close")["error"]
    client = Client(address_of(replay).partition("?")[0])
    assert client("GET", "/page/main.js").status == 200
    assert client("GET", "/socket").status == 401
    assert client("GET", "/", Origin="http://example.org").status == 403


def test_the_run_ends_with_a_viewer_that_is_killed(tandem):
    run = tandem.start_run(PROGRAMS / "falling_things.yaml", flags=["--view", "--speed=0"])
    run.wait_for("the clock is running")
    children = psutil.Process(run.process.pid).children(recursive=True)
    run.process.send_signal(signal.SIGKILL)
    until((run.out / "result.json").exists)
    until(lambda: not any(it.is_running() and it.status() != "zombie" for it in children))
    assert run.result["details"]["ended_by"] == "interruption"
