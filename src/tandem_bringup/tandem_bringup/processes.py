"""The process runner: one process per node, as on a robot."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

from tandem_bringup.node_link import RunnerEnd
from tandem_bringup.nodes import RECORDER, SIMULATOR, NodeDescription
from tandem_bringup.plan import RunPlan
from tandem_bringup.stop import GRACE, StopRequest
from tandem_core.errors import RunError
from tandem_core.feed import is_watched

POLL_PERIOD = 0.05
# Shorter than our own grace, which must also cover writing the report.
NODE_GRACE = GRACE / 2
# Seconds of silence after which a node counts as hung. Some compile code at its first use.
PATIENCE = 60.0


@dataclass(frozen=True)
class _Child:
    node: NodeDescription
    process: subprocess.Popen[bytes]
    link: RunnerEnd


def run_processes(plan: RunPlan, stop: StopRequest) -> bool:
    """Run until the end, or until `stop`. True if the end was reached."""
    children: list[_Child] = []
    try:
        for node in plan.nodes:
            children.append(_start(plan, node))
        while not stop:
            for child in children:
                if child.process.poll() is not None and not stop:
                    _check_exit(plan, child)
                    return True
                _check_life(child)
            time.sleep(POLL_PERIOD)
        return False
    finally:
        _end(children)


def _start(plan: RunPlan, node: NodeDescription) -> _Child:
    link = RunnerEnd()
    command = [sys.executable, "-P", "-m", "tandem_bringup.node_process"]
    command += [*plan.node_arguments(node), f"--parent={os.getpid()}", f"--link={link.theirs}"]
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[link.theirs])
    os.close(link.theirs)
    return _Child(node, process, link)


def _check_exit(plan: RunPlan, child: _Child) -> None:
    """Only one node may end by itself, and that is the end of the run."""
    status, label = child.process.returncode, child.node.label
    if failure := child.link.failure():
        raise failure
    if status == 0 and child.node == (RECORDER if plan.records else SIMULATOR):
        return
    if status < 0:
        raise RunError(f"the node {label} was killed by {signal.Signals(-status).name}")
    raise RunError(f"the node {label} ended early, with status {status}")


def _check_life(child: _Child) -> None:
    """Polls are counted, not seconds, so that a run can be suspended as a whole."""
    child.link.poll()
    may_be_paused = child.node == SIMULATOR and is_watched()
    if child.link.silent_polls * POLL_PERIOD > PATIENCE and not may_be_paused:
        child.process.kill()
        raise RunError(f"the node {child.node.label} has hung: it did nothing for {PATIENCE:g} s")


def _end(children: list[_Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + NODE_GRACE
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(max(0.0, deadline - time.monotonic()))
    for child in children:
        child.process.kill()
        child.process.wait()
        child.link.close()
