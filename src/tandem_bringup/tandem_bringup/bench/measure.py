"""One measurement, in a process of its own: PARENT WHAT SCENARIO SEED SECONDS. Prints JSON."""

import json
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import rclpy
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock

from tandem_bringup.executor import OrderedExecutor
from tandem_bringup.hosting import NO_LOG_FILES
from tandem_bringup.lockstep import run_lockstep
from tandem_bringup.peak_memory import peak_mb
from tandem_bringup.processes import run_processes
from tandem_bringup.progress import output_to_stderr
from tandem_bringup.run import RunRequest, prepare
from tandem_bringup.stop import StopRequest, stop_with_parent
from tandem_evaluation.results import conclude
from tandem_geometry.scenario_checks import load_checked
from tandem_human.figures import build_figures
from tandem_manipulation.belief import Belief
from tandem_manipulation.cell import Cell
from tandem_ros import qos
from tandem_ros.convert import seconds as seconds_of
from tandem_sim.bare import LEAD_IN, bare_real_time_factor

Measured = dict[str, float]


class Stopwatch:
    """Times a run as the bare server is timed: without start-up, and after the same lead-in."""

    def __init__(self, end: float) -> None:
        self._end = end
        self._first_and_last: list[tuple[float, float]] = []

    def mark(self, simulated: float) -> None:
        if LEAD_IN <= simulated <= self._end:
            self._first_and_last[1:] = [(simulated, time.perf_counter())]

    def reading(self) -> Measured:
        (first, first_wall), (last, last_wall) = self._first_and_last
        return {"sim_seconds": last - first, "wall_seconds": last_wall - first_wall}


def bare(request: RunRequest, seconds: float, _stop: StopRequest) -> Measured:
    scenario = load_checked(request.scenario, seed=request.seed)
    factor = bare_real_time_factor(scenario, build_figures(scenario), seconds)
    return {"sim_seconds": seconds, "wall_seconds": seconds / factor}


def lockstep(request: RunRequest, seconds: float, stop: StopRequest) -> Measured:
    plan = prepare(replace(request, overrides=[f"duration={LEAD_IN + seconds}"]))
    stopwatch = Stopwatch(plan.scenario.duration)
    run_lockstep(plan, stop, stopwatch.mark)
    return stopwatch.reading()


def served(request: RunRequest, seconds: float, stop: StopRequest) -> Measured:
    """A lockstep run whose subscribers follow the poses of its robots and people."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    plan = prepare(
        replace(request, overrides=[f"duration={LEAD_IN + seconds}", f"web.port={port}"])
    )
    stopwatch, scenario = Stopwatch(plan.scenario.duration), plan.scenario
    command = [sys.executable, "-P", "-m", "tandem_bringup.bench.subscribers", str(port)]
    command += [f"/world/robots/{name}/pose/" for name in scenario.robots]
    command += [f"/world/people/{name}/pose/" for name in scenario.people]
    clients: list[subprocess.Popen[str]] = []

    def after_tick(simulated: float) -> None:
        if not clients:
            clients.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            assert clients[0].stdout is not None
            clients[0].stdout.readline()
        stopwatch.mark(simulated)

    run_lockstep(plan, stop, after_tick)
    return stopwatch.reading() | {"messages": float(clients[0].communicate()[0])}


def arms(request: RunRequest, seconds: float, stop: StopRequest) -> Measured:
    """A lockstep run, and the processor's time for tracking, skills, searches and steps in it."""
    spent = {"planner_cpu_seconds": 0.0, "planned_seconds": 0.0}

    def timed(method: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
        def call(owner: Any, argument: Any) -> None:
            began = time.thread_time()
            method(owner, argument)
            spent["planner_cpu_seconds"] += time.thread_time() - began
            spent["planned_seconds"] += owner.dt if isinstance(owner, Cell) else 0.0

        return call

    with (
        patch.object(Cell, "step", timed(Cell.step)),
        patch.object(Belief, "take_in", timed(Belief.take_in)),
    ):
        return lockstep(request, seconds, stop) | spent


def memory(request: RunRequest, seconds: float, stop: StopRequest) -> Measured:
    """Peak resident memory of a lockstep run, its report included."""
    plan = prepare(replace(request, overrides=[f"duration={seconds}", "stop_when_done=false"]))
    run_lockstep(plan, stop)
    conclude(plan.out)
    return {"peak_mb": peak_mb()}


def processes(request: RunRequest, seconds: float, stop: StopRequest) -> Measured:
    """Timed from outside, by listening to /clock."""
    plan = prepare(replace(request, overrides=[f"duration={LEAD_IN + seconds}"], processes=True))
    stopwatch = Stopwatch(plan.scenario.duration)
    rclpy.init(args=list(NO_LOG_FILES), signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("stopwatch", start_parameter_services=False)
    node.create_subscription(
        Clock, "/clock", lambda now: stopwatch.mark(seconds_of(now.clock)), qos.STREAM
    )
    executor = OrderedExecutor([node])
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(run_processes, plan, stop)
        while not run.done():
            executor.spin_once(0.1)
    node.destroy_node()
    rclpy.shutdown()
    run.result()
    return stopwatch.reading()


def main(parent: str, what: str, scenario: str, seed: str, seconds: str) -> None:
    stop = StopRequest()
    stop_with_parent(int(parent))
    measure = {each.__name__: each for each in (bare, lockstep, served, arms, memory, processes)}[
        what
    ]
    with tempfile.TemporaryDirectory(prefix="tandem-bench-") as out, output_to_stderr():
        measured = measure(RunRequest(scenario, int(seed), out=Path(out)), float(seconds), stop)
    print(json.dumps(measured))


if __name__ == "__main__":
    main(*sys.argv[1:])
