"""The CLICK server, with Algoryx's own client and with ill-behaved ones."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import zmq

from tandem_bringup.bench.click_bench import PCLICK
from tandem_sim.click.schema import MESSAGES

PROGRAM = Path(__file__).parent / "programs" / "pclick_panda.py"
SERVED = (
    "link=click",
    "arm_controller.address=tcp://127.0.0.1:0",
    "arm_controller.toss=null",
    "detail=sensors",
)
# As CLICK's own messages serialise.
HANDSHAKE_INIT, SENSOR_REQUEST, ERROR = b"\x10\x01", b"\x08\x06", b"\x08\x05"


def serve(tandem, *overrides):
    run = tandem.start_run("toss", *SERVED, *overrides)
    run.wait_for("serving CLICK at")
    return run, re.search(r"serving CLICK at (\S+)", run.stderr)[1]


def control(values, arm="panda"):
    return MESSAGES["Control"](kind=2, objects={arm: {"values": values}}).SerializeToString()


@pytest.fixture
def connect():
    context = zmq.Context()

    def connect(address):
        socket = context.socket(zmq.REQ)
        socket.linger, socket.rcvtimeo = 0, 300_000
        socket.connect(address)
        return socket

    yield connect
    context.destroy()


def ask(socket, *frames):
    socket.send_multipart(frames)
    return socket.recv()


def test_pclick_drives_the_panda_and_its_pauses_change_nothing(tandem):
    results = []
    for longest_pause in ("0", "0.005"):
        run, address = serve(tandem, "arms.panda.control=position")
        command = [PCLICK, "-I", PROGRAM, address, longest_pause]
        seen = json.loads(subprocess.check_output(command, timeout=600))
        results.append((run.result["trace_sha256"], run.result["sim_seconds"], seen))
    assert results[0] == results[1]
    assert (run.status, run.result["sim_seconds"], seen["step"]) == (0, 0.4, 0.001)
    assert seen["joints"] == [f"panda_joint{number}" for number in range(1, 8)]
    assert seen["control_types"] == [0] * 7
    assert seen["events"] == ["done", "expect_impact", "suction"]
    assert seen["sensors"] == {"wrist": [7, 8], "imu": [6, 11], "sealed": [5]}
    assert seen["refusal"] == "panda takes 7 values, and got 1"
    assert seen["times"] == pytest.approx(0.001 * np.arange(1, 401))
    assert seen["turned"] == pytest.approx(0.2, abs=0.001)
    assert np.linalg.norm(seen["acceleration"]) == pytest.approx(9.8, abs=0.2)
    assert seen["carton"] == pytest.approx([0.35, -0.4, 0.63], abs=0.07)


def test_rubbish_and_clients_that_vanish_neither_step_nor_end_the_run(tandem, connect):
    run, address = serve(tandem, "arms.panda.control=velocity")
    socket, random = connect(address), np.random.default_rng(0)
    rubbish = [(b"\x08\x63",), (b"\x10\x07",), (b"",), (HANDSHAKE_INIT, b"more"), (b"\x08\x03",)]
    rubbish += [(control([np.nan] * 7),), (control([0] * 7, "pandas"),), (control([0] * 7)[:-3],)]
    rubbish += [(random.bytes(size),) for size in range(8, 200)]
    for frames in rubbish:
        assert ask(socket, *frames).startswith(ERROR), frames
    for request in (SENSOR_REQUEST, bytes(2**21)):
        with connect(address) as vanishing:
            vanishing.linger = 200
            vanishing.send(request)
    socket = connect(address)
    for _ in range(100):
        answer = MESSAGES["Sensor"].FromString(ask(socket, control([0.3, *[0] * 6])))
    assert answer.variables.time == 0.1
    assert answer.objects["panda"].velocity[0] == pytest.approx(0.3, abs=0.01)
    socket.send(ERROR)
    assert (run.status, run.result["sim_seconds"]) == (0, 0.1)


def test_a_taken_address_is_refused(tandem):
    with zmq.Context() as context, context.socket(zmq.REP) as taken:
        address = f"tcp://127.0.0.1:{taken.bind_to_random_port('tcp://127.0.0.1')}"
        run = tandem.start_run("toss", *SERVED, f"arm_controller.address={address}")
        assert run.status == 2
    assert f"cannot serve CLICK at {address}" in run.stderr
