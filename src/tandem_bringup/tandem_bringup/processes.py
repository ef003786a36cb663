"""The process runner: one process per node, as on a robot."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from tandem_bringup.exit_status import BAD_INPUT
from tandem_bringup.nodes import RECORDER, SIMULATOR, NodeDescription
from tandem_bringup.plan import RunPlan
from tandem_bringup.stop import GRACE, StopRequest
from tandem_core.errors import InputError, RunError

POLL_PERIOD = 0.05
# Shorter than our own grace, which must also cover writing the report.
NODE_GRACE = GRACE / 2

Children = dict[NodeDescription, subprocess.Popen[bytes]]


def run_processes(plan: RunPlan, stop: StopRequest) -> bool:
    """Run until the end, or until `stop`. True if the end was reached."""
    children: Children = {}
    try:
        for node in plan.nodes:
            children[node] = _start(plan, node)
        while not stop:
            for node, child in children.items():
                if child.poll() is not None and not stop:
                    _check_exit(plan, node, child.returncode)
                    return True
            time.sleep(POLL_PERIOD)
        return False
    finally:
        _end(children)


def _start(plan: RunPlan, node: NodeDescription) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", "tandem_bringup.node_process"]
    command += [*plan.node_arguments(node), f"--parent={os.getpid()}"]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL)


def _check_exit(plan: RunPlan, node: NodeDescription, status: int) -> None:
    """Only one node may end by itself, and that is the end of the run."""
    if status == 0 and node == (RECORDER if plan.records else SIMULATOR):
        return
    if status == BAD_INPUT:
        raise InputError(f"the node {node.label} refused the scenario")
    if status < 0:
        raise RunError(f"the node {node.label} was killed by {signal.Signals(-status).name}")
    raise RunError(f"the node {node.label} ended early, with status {status}")


def _end(children: Children) -> None:
    for child in children.values():
        child.terminate()
    deadline = time.monotonic() + NODE_GRACE
    for child in children.values():
        with suppress(subprocess.TimeoutExpired):
            child.wait(max(0.0, deadline - time.monotonic()))
    for child in children.values():
        child.kill()
        child.wait()
