"""The second run that a scenario's `baseline` asks for."""

from collections.abc import Callable

from tandem_bringup.loading import load_runnable
from tandem_bringup.plan import SCENARIO_FILE, RunPlan, plan_run
from tandem_bringup.progress import say
from tandem_bringup.stop import StopRequest
from tandem_core.errors import InputError
from tandem_core.scenario.saving import BASELINE


def run_baseline(
    plan: RunPlan, stop: StopRequest, after_tick: Callable[[float], None] | None = None
) -> None:
    """Made in this process, before the run itself. A controller from outside has none."""
    scenario, spec = plan.scenario, plan.scenario.arm_controller
    if not (scenario.baseline and spec and spec.is_given and plan.records and plan.has_controller):
        return
    from tandem_bringup.controlled import run_controlled
    from tandem_evaluation.results import conclude

    changes = [
        *scenario.baseline,
        "baseline=null",
        "metrics=null",
        "requirements=null",
        "stop_when=null",
        "start_from=null",
    ]
    try:
        second = load_runnable(plan.out / SCENARIO_FILE, [*changes, "arm_controller.link=process"])
    except InputError as error:
        say(f"there will be no baseline, as it cannot be run: {error}")
        return
    say("running the baseline first")
    twin = plan_run(second, plan.out / BASELINE)
    conclude(twin.out, None if run_controlled(twin, stop, after_tick) else stop.reason)
