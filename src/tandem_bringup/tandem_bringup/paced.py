"""One node in a process of its own. The simulator's process keeps pace with the wall clock."""

import gc
import time
from collections.abc import Callable, Sequence
from typing import Any

from tandem_bringup.executor import OrderedExecutor
from tandem_bringup.hosting import FinishWatch, hosted_nodes
from tandem_bringup.nodes import BAG, RECORDER, SIMULATOR, NodeDescription
from tandem_bringup.pace import pace_of
from tandem_bringup.plan import RunPlan
from tandem_bringup.progress import Progress, say
from tandem_bringup.roll_call import RollCall
from tandem_bringup.stop import StopRequest
from tandem_core.errors import RunError

POLL_PERIOD = 0.1
# Wall seconds for our own nodes to come up; the first start compiles some of their code.
START_TIMEOUT = 300.0
# Lost time is made up for, as after a camera frame, but never so much that queues overflow.
MOST_TICKS_BEHIND = 10
LAST_ROUNDS = 3
LOOK_EVERY = 50  # ticks between looks for the nodes of --wait-for


def run_node(
    plan: RunPlan,
    described: NodeDescription,
    stop: StopRequest,
    ros_arguments: Sequence[str],
    beat: Callable[[], None],
) -> bool:
    """Serve the node until `stop`, or until it ends the run. True if the run reached its end.

    `beat` is called often, as a sign of life.
    """
    with hosted_nodes(plan, [described], lockstep=False, ros_arguments=ros_arguments) as (node,):
        finished = FinishWatch(node)
        roll_call = RollCall(node, described.label, [other.label for other in plan.nodes])
        executor = OrderedExecutor([node])
        gc.freeze()
        _await_our_nodes(roll_call, executor, stop)
        if described == SIMULATOR:
            _await_outside_nodes(node, plan.wait_for, executor, stop)
            _keep_pace(node, plan, executor, stop, finished, beat)
            if not plan.records:
                return not stop
        while not stop and not (finished and described == RECORDER):
            beat()
            executor.spin_once(POLL_PERIOD)
        # What has arrived by now is recorded too, such as the last ticks before a crash.
        for _ in range(LAST_ROUNDS if described in (RECORDER, BAG) else 0):
            executor.spin_once(0.0)
        return bool(finished)


def _await_our_nodes(roll_call: RollCall, executor: OrderedExecutor, stop: StopRequest) -> None:
    deadline = time.monotonic() + START_TIMEOUT
    while roll_call.missing() and not stop:
        if time.monotonic() > deadline:
            missing = ", ".join(roll_call.missing())
            raise RunError(f"no word from {missing} in {START_TIMEOUT:g} s; is loopback up?")
        roll_call.answer_when_connected()
        executor.spin_once(POLL_PERIOD)


def _await_outside_nodes(
    node: Any, names: Sequence[str], executor: OrderedExecutor, stop: StopRequest
) -> None:
    if _absent(node, names):
        say(f"waiting for {', '.join(names)} to appear")
    while _absent(node, names) and not stop:
        executor.spin_once(POLL_PERIOD)


def _absent(node: Any, names: Sequence[str]) -> list[str]:
    present = {name.strip("/") for name in node.get_fully_qualified_node_names()}
    return [name for name in names if name not in present]


def _keep_pace(
    simulator: Any,
    plan: RunPlan,
    executor: OrderedExecutor,
    stop: StopRequest,
    finished: FinishWatch,
    beat: Callable[[], None],
) -> None:
    tick = plan.scenario.physics.tick
    progress = Progress(plan.scenario.duration)
    present = list(plan.wait_for)
    due, hold = time.monotonic(), pace_of(plan, stop)
    while not (stop or finished) and (plan.records or simulator.time < plan.scenario.duration):
        beat()
        if present and simulator.tick % LOOK_EVERY == 0:
            for name in _absent(simulator, present):
                present.remove(name)
                say(
                    f"your node {name} was gone at {simulator.time:g} s; the run goes on without it"
                )
        simulator.step()
        progress.update(simulator.time)
        if hold is not None:
            hold(simulator.time)
        due = max(due + tick, time.monotonic() - MOST_TICKS_BEHIND * tick)
        # Commands take effect only at the next step, so there is no need to wake up for each.
        time.sleep(max(0.0, due - time.monotonic()))
        executor.drain()
