"""The simulator's side of CLICK."""

import time
from collections.abc import Callable
from typing import Protocol

import zmq
from google.protobuf.message import DecodeError

from tandem_core.errors import InputError
from tandem_core.signals import ArmSignals, Commands, Readings, command_fault
from tandem_sim.click import codec
from tandem_sim.click.schema import MESSAGES, VERSION, Kind

SIZE_LIMIT = 2**20  # bytes. ZeroMQ drops a client that sends more at once.
# Seconds for which it stays awake for the next request, and for which it then sleeps at a time.
AWAKE, NAP = 0.001, 0.1
LAST_WORD = 2.0  # seconds for which a run that has ended can still be reset
ENDED = "the run has ended"


class Plant(Protocol):
    """What is served."""

    signals: dict[str, ArmSignals]
    tracked: list[str]
    tick_seconds: float

    def readings(self) -> Readings: ...

    def advance(self, commands: Commands) -> bool:
        """Takes one step. False if the run ended with it."""

    def reset(self) -> None: ...


class ClickServer:
    """Any number of clients may come and go. Between their requests, time stands still."""

    def __init__(self, address: str) -> None:
        self._ended_at: float | None = None
        self._context = zmq.Context()
        self._socket = self._context.socket(zmq.REP)
        self._socket.maxmsgsize, self._socket.linger = SIZE_LIMIT, 1000
        try:
            self._socket.bind(address.replace("//localhost:", "//127.0.0.1:"))
        except zmq.ZMQError as error:
            self.close()
            cause = f"cannot serve CLICK at {address}: {zmq.strerror(error.errno or 0)}"
            raise InputError(f"{cause}; set arm_controller.address, whose port may be 0") from None
        self.address = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)

    def serve(self, plant: Plant, should_stop: Callable[[], bool]) -> bool:
        """Until the run or a client ends it, which gives True, or until `should_stop`."""
        self._plant, self._writer, self._ended_at = plant, codec.SensorWriter(plant.signals), None
        while (request := self._next_request(should_stop)) is not None:
            try:
                answer = self._answer(request)
            except DecodeError:
                answer = codec.error("that was no CLICK message")
            except _Refusal as refusal:
                answer = codec.error(str(refusal))
            if answer is None:
                return True
            self._socket.send(answer)
            if answer == _ENDED:
                return True
        return self._ended_at is not None

    def _next_request(self, should_stop: Callable[[], bool]) -> bytes | None:
        """One of several frames is given as a byte that no message can begin with."""
        socket, awake_until = self._socket, time.monotonic() + AWAKE
        while not should_stop():
            now = time.monotonic()
            if self._ended_at is not None and now > self._ended_at + LAST_WORD:
                break
            is_waiting = int(socket.get(zmq.EVENTS)) & _READABLE
            if is_waiting or (now > awake_until and socket.poll(int(1000 * NAP))):
                request = socket.recv()
                while socket.get(zmq.RCVMORE):
                    socket.recv()
                    request = b"\xff"
                return request
        return None

    def _answer(self, request: bytes) -> bytes | None:
        kind, plant = codec.kind_of(request), self._plant
        if kind == Kind.CONTROL:
            return _ENDED if self._ended_at is not None else self._step(request)
        if kind == Kind.SENSOR_REQUEST:
            return self._writer.write(plant.readings())
        if kind == Kind.HANDSHAKE_INIT:
            if (version := MESSAGES["HandshakeInit"].FromString(request).version) != VERSION:
                raise _Refusal(f"version {version} is not supported, only {VERSION}")
            return codec.handshake(plant.signals, plant.tracked, plant.tick_seconds)
        if kind == Kind.RESET:
            plant.reset()
            self._writer, self._ended_at = codec.SensorWriter(plant.signals), None
            return codec.bare(Kind.RESET)
        if kind == Kind.ERROR:
            return None
        raise _Refusal(f"a message of type {kind} is no request")

    def _step(self, request: bytes) -> bytes:
        plant = self._plant
        try:
            commands = codec.commands_of(request, plant.signals)
        except InputError as error:
            raise _Refusal(error.cause) from None
        if fault := command_fault(commands, plant.signals):
            raise _Refusal(fault)
        if not plant.advance(commands):
            self._ended_at = time.monotonic()
        return self._writer.write(plant.readings())

    def close(self) -> None:
        self._socket.close()
        self._context.term()


class _Refusal(Exception):
    """A request that changes nothing, and is answered with an error."""


_ENDED, _READABLE = codec.error(ENDED), int(zmq.POLLIN)
