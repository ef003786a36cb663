"""The process behind `api.Session`: a run that goes as far as it is told."""

import os
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

from tandem_bringup.stop import StopRequest
from tandem_core.errors import InputError, RunError

if TYPE_CHECKING:
    from tandem_core.frames import Array
    from tandem_sim.simulation import Simulation

POLL_PERIOD = 0.1
SAME_TIME = 1e-7


@dataclass(frozen=True)
class Moment:
    folder: Path
    ros_domain: int
    time: float
    names: list[str]
    poses: "Array"
    is_last: bool


@dataclass(frozen=True)
class Failure:
    cause: str
    is_bad_input: bool
    file: Path | str | None = None
    line: int | None = None

    def error(self) -> Exception:
        if self.is_bad_input:
            return InputError(self.cause, self.file, self.line)
        return RunError(self.cause)


class Stepper:
    """An order is the time up to which the run may go. A closed link stops the run."""

    def __init__(self, link: Connection, folder: Path, stop: StopRequest) -> None:
        self._link, self._folder, self._stop = link, folder, stop
        self._until = 0.0
        self._simulation: Simulation | None = None

    def before_tick(self, simulation: "Simulation") -> None:
        self._simulation = simulation
        try:
            if simulation.time >= self._until - SAME_TIME:
                self.tell(is_last=False)
                while not (self._stop or self._link.poll(POLL_PERIOD)):
                    pass
            if not self._stop and self._link.poll():
                self._until = self._link.recv()
        except (EOFError, ConnectionError):
            self._stop.signal = signal.SIGTERM

    def tell(self, *, is_last: bool) -> None:
        if (it := self._simulation) is None:
            raise RunError(f"the run was {self._stop.reason} before it began")
        domain = int(os.environ["ROS_DOMAIN_ID"])
        self._link.send(Moment(self._folder, domain, it.time, it.names, it.poses, is_last))


def serve(link: Connection) -> None:
    stop = StopRequest()
    # Imported here, so that signals are under control before any library starts a thread.
    from tandem_bringup.run import prepare, run_plan

    try:
        plan = prepare(link.recv())
        stepper = Stepper(link, plan.out, stop)
        run_plan(plan, False, stop, stepper.before_tick)
        stepper.tell(is_last=True)
    except InputError as error:
        link.send(Failure(error.cause, True, error.file, error.line))
    except RunError as error:
        link.send(Failure(str(error), False))


if __name__ == "__main__":
    # Under its own name, so that the other process finds the classes of what it is sent.
    from tandem_bringup import stepping

    with suppress(EOFError, ConnectionError):
        stepping.serve(Connection(int(sys.argv[1])))
