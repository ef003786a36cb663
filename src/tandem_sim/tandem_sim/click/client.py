"""Runs a controller against a CLICK server."""

from collections.abc import Callable, Mapping

import zmq
from google.protobuf.message import DecodeError

from tandem_core.errors import InputError, RunError
from tandem_core.signals import ArmSignals, Controller
from tandem_sim.click import codec
from tandem_sim.click.schema import MESSAGES, Kind
from tandem_sim.click.server import ENDED

PATIENCE = 300  # seconds: a first run compiles before it answers


def drive(address: str, signals: Mapping[str, ArmSignals], make: Callable[[], Controller]) -> None:
    """Until the server's run ends. After a reset on its side, a new controller starts over."""
    with zmq.Context() as context, context.socket(zmq.REQ) as socket:
        socket.linger, socket.rcvtimeo = 0, 1000 * PATIENCE

        def ask(request: bytes) -> tuple[int, bytes]:
            socket.send(request)
            answer = socket.recv()
            kind = codec.kind_of(answer)
            if kind == Kind.ERROR and (text := MESSAGES["Error"].FromString(answer).text) != ENDED:
                raise RunError(f"the CLICK server at {address} says: {text}")
            return kind, answer

        try:
            socket.connect(address)
            offered = codec.offered_joints(ask(codec.bare(Kind.HANDSHAKE_INIT))[1])
            for arm in (arm for arm, it in signals.items() if offered.get(arm) != it.joints):
                raise InputError(f"the server at {address} has no {arm} with the scenario's joints")
            kind: int = Kind.RESET
            while kind != Kind.ERROR:
                if kind == Kind.RESET:
                    controller, request = make(), codec.bare(Kind.SENSOR_REQUEST)
                kind, answer = ask(request)
                if kind == Kind.SENSOR:
                    request = codec.control(controller.step(codec.readings_of(answer, signals)))
        except zmq.Again:
            raise RunError(f"the CLICK server at {address} was silent for {PATIENCE} s") from None
        except (zmq.ZMQError, DecodeError) as error:
            raise InputError(f"cannot talk CLICK with {address}: {error}") from None
