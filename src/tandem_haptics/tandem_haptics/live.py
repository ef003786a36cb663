"""The contact loop and the force loop on the wall clock, each in a process of its own."""

import gc
import math
import multiprocessing
import os
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from tandem_core.errors import InputError, RunError
from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_core.scenario.assembly import DEFAULT_PORTS, Assembly
from tandem_haptics import force_loop, protocol, station
from tandem_haptics.cues import Cues
from tandem_haptics.exchange import DISPLAY_RATE
from tandem_haptics.force_loop import ForceLoop
from tandem_haptics.operator.eyes import Frame
from tandem_haptics.station import Snapshot, Station, Tally
from tandem_haptics.warm_up import warm_up

MOST_PERIODS = 4  # in one contact update: if it is later than that, the parts move in slow motion
MOST_PACKETS = 64  # from one socket in one tick, so that a flood cannot stop the loop
_LONGEST_PACKET = 65_536

Sockets = dict[str, socket.socket]


class Live:
    """Is used as `Stepped` is. Each hand listens for a device on loopback."""

    def __init__(self, scenario: Scenario, show: Callable[[Frame], None]) -> None:
        assert scenario.assembly is not None
        self._show, self._cues, self._frames = show, Cues(scenario), -1
        hands = scenario.assembly.hands_in_use()
        self.ports = {name: hand.port or DEFAULT_PORTS[name] for name, hand in hands.items()}
        devices = {name: _listen(name, port) for name, port in self.ports.items()}
        pairs = {name: socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM) for name in hands}
        ends = [{name: pair[side] for name, pair in pairs.items()} for side in (0, 1)]
        self._children: dict[str, tuple[Any, Connection]] = {}
        try:
            homes = self._start("contact", _run_contact, scenario, ends[0])
            self._start("force", _run_force, scenario.assembly, homes, ends[1], devices)
        except BaseException:
            self.close()
            raise
        finally:
            for sockets in (devices, *ends):
                for own in sockets.values():
                    own.close()

    def advance(self, until: float) -> tuple[Snapshot, Tally]:
        if self._children["force"][1].poll():
            self._answer("force")
        self.ask("report", until)
        snapshot, tally = self._answer("contact")
        if (frames := math.floor(until * DISPLAY_RATE)) > self._frames:
            self._frames = frames
            self._show(Frame(snapshot, self._cues.of(snapshot)))
        return snapshot, tally

    def ask(self, method: str, *arguments: Any) -> None:
        with suppress(OSError):
            self._children["contact"][1].send((method, arguments))

    def close(self) -> None:
        """A loop ends when its pipe does."""
        for process, pipe in self._children.values():
            pipe.close()
            process.join(2)
            process.kill()
            process.join()
        self._children = {}

    def _start(self, name: str, loop: Callable[..., None], *arguments: Any) -> Any:
        context = multiprocessing.get_context("spawn")
        pipe, other = context.Pipe()
        process = context.Process(target=_child, args=(loop, other, *arguments), daemon=True)
        process.start()
        other.close()
        self._children[name] = process, pipe
        return self._answer(name)

    def _answer(self, name: str) -> Any:
        try:
            answer = self._children[name][1].recv()
        except (EOFError, OSError):
            raise RunError(f"the {name} loop's process has ended") from None
        if isinstance(answer, InputError):
            raise answer
        return answer


def _listen(hand: str, port: int) -> socket.socket:
    device = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        device.bind((protocol.HOST, port))
    except OSError as error:
        device.close()
        cause = f"cannot listen for a device on UDP port {port}: {error.strerror}"
        raise InputError(f"{cause}; set assembly.hands.{hand}.port to another") from None
    return device


def _child(loop: Callable[..., None], pipe: Connection, *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        loop(pipe, *arguments)
    except InputError as error:
        pipe.send(InputError(str(error)))
    except (EOFError, ConnectionError):
        pass


def _take_priority() -> None:
    with suppress(PermissionError):
        os.nice(-10)
    if len(os.sched_getaffinity(0)) > 1:  # on one core, a loop that is behind would starve the rest
        with suppress(PermissionError):
            os.sched_setscheduler(0, os.SCHED_RR, os.sched_param(1))


def _beats(period: float) -> Iterator[tuple[float, int]]:
    """The time, and the periods since the last. Those that are missed are not made up for."""
    gc.freeze()
    _take_priority()
    due = time.monotonic()
    while True:
        due += period
        time.sleep(max(0.0, due - time.monotonic()))
        missed = max(0, int(((now := time.monotonic()) - due) / period))
        due += missed * period
        yield now, 1 + missed


def _arrived(end: socket.socket) -> Iterator[tuple[bytes, Any]]:
    with suppress(BlockingIOError, ConnectionError):
        for _ in range(MOST_PACKETS):
            yield end.recvfrom(_LONGEST_PACKET, socket.MSG_DONTWAIT)


def _offer(end: socket.socket, data: Any, address: Any = None) -> None:
    """A packet that finds no room is dropped, as a newer one follows."""
    with suppress(OSError):
        end.sendmsg([data], (), socket.MSG_DONTWAIT, address)


def _run_contact(pipe: Connection, scenario: Scenario, ends: Sockets) -> None:
    """It starts with the run's clock, at the first request."""
    warm_up()
    work = Station(scenario)
    pipe.send({name: hand.home for name, hand in work.hands.items()})
    pipe.poll(None)
    longest, last = 0.0, time.monotonic()
    for now, periods in _beats(station.PERIOD):
        for name, hand in work.hands.items():
            for data, _ in _arrived(ends[name]):
                hand.grip_data.data[:] = data
        work.update(min(periods, MOST_PERIODS) * station.PERIOD, now)
        for name, hand in work.hands.items():
            _offer(ends[name], hand.interim.data)
        longest, last = max(longest, now - last), now
        while pipe.poll():
            method, arguments = pipe.recv()
            if method == "report":
                work.top.time, tally = arguments[0], work.take_tally()
                tally.longest, longest = longest, 0.0
                pipe.send((work.snapshot(), tally))
            else:
                getattr(work, method)(*arguments)


def _run_force(
    pipe: Connection, assembly: Assembly, homes: dict[str, Array], ends: Sockets, devices: Sockets
) -> None:
    warm_up()
    loops = {
        name: ForceLoop(hand, homes[name], assembly.mode == "haptics")
        for name, hand in assembly.hands_in_use().items()
    }
    addresses: dict[str, Any] = {}
    pipe.send(None)
    for count, (now, _) in enumerate(_beats(force_loop.PERIOD)):
        for name, loop in loops.items():
            for data, _ in _arrived(ends[name]):
                loop.update(data, now)
            for data, address in _arrived(devices[name]):
                if loop.receive(data, now):
                    addresses[name] = address
            if answer := loop.tick(now):
                _offer(devices[name], answer, addresses[name])
            _offer(ends[name], loop.grip_data)
        if count % 100 == 0 and pipe.poll():
            return
