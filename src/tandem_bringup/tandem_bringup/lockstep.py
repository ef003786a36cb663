"""The lockstep runner: every node in one process, one tick after another."""

import gc
from collections.abc import Callable, Sequence

from rclpy.clock import ClockType
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy
from rclpy.time import Time

from tandem_bringup.executor import OrderedExecutor
from tandem_bringup.hosting import FinishWatch, hosted_nodes
from tandem_bringup.nodes import AGENTS, RECORDER, WEB
from tandem_bringup.plan import RunPlan
from tandem_bringup.progress import Progress
from tandem_bringup.runners import BeforeTick
from tandem_bringup.stop import StopRequest
from tandem_bringup.tick_gate import TickGate
from tandem_ros.node import TandemNode

LATCHED_DELIVERY_TIMEOUT = Duration(seconds=2)


def run_lockstep(
    plan: RunPlan,
    stop: StopRequest,
    after_tick: Callable[[float], None] | None = None,
    before_tick: BeforeTick | None = None,
) -> bool:
    """As `run_here`."""
    with hosted_nodes(plan, plan.nodes, lockstep=True) as nodes:
        simulator = nodes[0]
        late = _beside_physics(plan, nodes)
        finished = FinishWatch(late[-1] if late else simulator)
        gate = TickGate(simulator, plan.wait_for)
        clocks = [_take_over_clock(node) for node in nodes]
        executor = OrderedExecutor(nodes)
        _deliver_latched_messages(nodes)
        # What start-up built stays for the whole run; the collector need not look at it again.
        gc.freeze()

        def settle() -> None:
            now = Time(nanoseconds=round(simulator.time * 1e9), clock_type=ClockType.ROS_TIME)
            for set_time in clocks:
                set_time(now)
            executor.drain(resting=late)
            gate.hold(simulator.tick, now, executor, stop)

        def catch_up() -> None:
            executor.drain(resting=[simulator])

        def at_end() -> bool:
            return bool(finished if plan.records else simulator.time >= plan.scenario.duration)

        settle()
        progress = Progress(plan.scenario.duration)
        while not at_end() and not stop:
            if before_tick is not None:
                before_tick(simulator.simulation)
            simulator.simulation.step(catch_up if late else None)
            if plan.records and finished:
                return True
            simulator.publish_tick()
            settle()
            progress.update(simulator.time)
            if after_tick is not None:
                after_tick(simulator.time)
        if late:
            catch_up()
        return at_end()


def _beside_physics(plan: RunPlan, nodes: Sequence[TandemNode]) -> list[TandemNode]:
    """The nodes that do a tick's work while the physics of the next one runs.

    They close no control loop. Without agents, they have too little to do for a second thread.
    """
    late = (AGENTS, WEB, RECORDER) if plan.scenario.agents else ()
    return [node for node, described in zip(nodes, plan.nodes, strict=True) if described in late]


def _take_over_clock(node: TandemNode) -> Callable[[Time], None]:
    """Set a node's time directly: cheaper than /clock, and ahead of every other message."""
    node._time_source.detach_node()
    set_time: Callable[[Time], None] = node.get_clock().set_ros_time_override
    return set_time


def _deliver_latched_messages(nodes: Sequence[TandemNode]) -> None:
    """DDS hands a new message over at once, but one older than its reader on another thread."""
    for node in nodes:
        for publisher in node.publishers:
            if publisher.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL:
                publisher.wait_for_all_acked(LATCHED_DELIVERY_TIMEOUT)
