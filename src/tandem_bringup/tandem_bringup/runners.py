"""Picks the runner that holds a whole run in this process. Each is imported only when used."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tandem_bringup.plan import RunPlan
from tandem_bringup.stop import StopRequest

if TYPE_CHECKING:
    from tandem_sim.simulation import Simulation

BeforeTick = Callable[["Simulation"], None]


def run_here(
    plan: RunPlan,
    stop: StopRequest,
    after_tick: Callable[[float], None] | None = None,
    before_tick: BeforeTick | None = None,
) -> bool:
    """Run until the end, or until `stop`. True if the end was reached.

    `after_tick` is told the simulated time.
    """
    if plan.needs_ros:
        from tandem_bringup.lockstep import run_lockstep

        return run_lockstep(plan, stop, after_tick, before_tick)
    if plan.scenario.arm_controller:
        from tandem_bringup.controlled import run_controlled

        return run_controlled(plan, stop, after_tick, before_tick)
    from tandem_bringup.things_only import run_things_only

    return run_things_only(plan, stop, after_tick, before_tick)
