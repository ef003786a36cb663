"""The run command: from a scenario's name to a result."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from traceback import walk_tb

from tandem_bringup.baseline import run_baseline
from tandem_bringup.exit_status import GOAL_MET, GOAL_MISSED, cause_of
from tandem_bringup.isolation import Domain, users_domain
from tandem_bringup.loading import check_runnable, try_own_metrics
from tandem_bringup.nodes import BAG, SIMULATOR, describe_nodes
from tandem_bringup.pace import pace_of
from tandem_bringup.plan import RunPlan, check_over_ros, plan_run, refuse_present
from tandem_bringup.progress import output_to_stderr, say
from tandem_bringup.runners import BeforeTick, run_here
from tandem_bringup.salvage import how_to_score, salvage, salvage_after_a_crash
from tandem_bringup.stop import StopRequest
from tandem_core.errors import InputError, RunError
from tandem_core.failures import explained
from tandem_core.feed import announce_run, is_watched
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import load_with_source
from tandem_core.scenario.saving import BAG_FOLDER
from tandem_sim.gazebo.process import start_discovery


@dataclass(frozen=True)
class RunRequest:
    """The arguments of the command."""

    scenario: str
    seed: int | None = None
    overrides: Sequence[str] = ()
    out: Path | None = None
    processes: bool = False
    without: Sequence[str] = ()
    wait_for: Sequence[str] = ()
    bag: bool = False


def run_command(request: RunRequest, stop: StopRequest, as_json: bool) -> int:
    """Run, print the result and return the exit status."""
    plan = prepare(request)
    reached_end = run_plan(plan, request.processes, stop)
    if request.bag and BAG not in plan.nodes and reached_end:
        from tandem_bringup.export.command import export_recording

        with output_to_stderr():
            export_recording(plan.out, plan.out / BAG_FOLDER, stop)
    if plan.records:
        status = print_result(plan.out, as_json)
    else:
        say("the recorder was left out, so there is no result")
        status = GOAL_MET
        if as_json:
            print("null")
    return status if reached_end or stop.signal is None else 128 + stop.signal


def run_plan(
    plan: RunPlan, processes: bool, stop: StopRequest, before_tick: BeforeTick | None = None
) -> bool:
    """Run, and write result and report. True if the end was reached."""
    with output_to_stderr():
        reached_end = _run(plan, processes, stop, before_tick)
        if plan.records:
            _conclude(plan, None if reached_end else stop.reason)
    return reached_end


def prepare(request: RunRequest) -> RunPlan:
    """Check the request, and claim a folder and a ROS domain for the rest of this process."""
    scenario, source = load_with_source(request.scenario, request.overrides, request.seed)
    if scenario.physics.engine == "gazebo" and not request.processes:
        start_discovery()
    check_runnable(scenario, source)
    try_own_metrics(scenario)
    if not request.processes and SIMULATOR not in describe_nodes(scenario, request.without):
        raise InputError("lockstep needs the simulator; add --processes to leave it out")
    if request.processes:
        check_over_ros(scenario)
    if is_watched():
        scenario = _with_linked_data(scenario, request)
    domain = Domain(users_domain())
    os.environ["ROS_DOMAIN_ID"] = str(domain.id)
    if request.bag and request.out:
        refuse_present(request.out.expanduser(), [BAG_FOLDER])
    plan = plan_run(scenario, request.out, request.without, request.wait_for)
    if request.bag and (request.processes or plan.needs_ros):
        plan = plan.with_bag()
    announce_run(plan.out)
    network = domain.describe() if request.processes or plan.needs_ros else "no need of ROS"
    say(f"running {scenario.name}, seed {scenario.seed}, in {plan.out} with {network}")
    if scenario.assembly:
        from tandem_geometry.cad.layout import notes_on_parts

        for note in notes_on_parts(scenario):
            say(note)
    return plan


def _with_linked_data(scenario: Scenario, request: RunRequest) -> Scenario:
    """The viewer edits through it. A controller's run has no place for it unless it has ROS."""
    plan = RunPlan(scenario, Path(), describe_nodes(scenario, request.without))
    if not plan.records:
        raise InputError("--view shows what the recorder hears, so that cannot be left out")
    has_no_nodes = scenario.arm_controller and not (plan.needs_ros or request.processes)
    if has_no_nodes or scenario.start_from or scenario.web.port is not None:
        return scenario
    return scenario.model_copy(update={"web": scenario.web.model_copy(update={"port": 0})})


def _run(plan: RunPlan, processes: bool, stop: StopRequest, before_tick: BeforeTick | None) -> bool:
    salvage_after_a_crash(plan.out)
    try:
        if stop:
            return False
        run_baseline(plan, stop)
        if processes:
            from tandem_bringup.processes import run_processes

            return run_processes(plan, stop)
        return run_here(plan, stop, pace_of(plan, stop), before_tick)
    except Exception as error:
        salvage(plan.out, _in_whose_node(plan, error) + cause_of(error))
        raise


def _in_whose_node(plan: RunPlan, error: Exception) -> str:
    """The start of the reason for an exception that says nothing of where it comes from."""
    modules = {node.implementation.partition(":")[0]: node.name for node in plan.nodes}
    passed = [frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__)]
    names = [modules[module] for module in passed if module in modules]
    return f"the node {names[0]} failed: " if names and not explained(error) else ""


def _conclude(plan: RunPlan, interrupted: str | None) -> None:
    from tandem_evaluation.results import conclude

    try:
        conclude(plan.out, interrupted)
    except OSError as error:
        raise RunError(
            f"there is no report, as {cause_of(error)}; {how_to_score(plan.out)}"
        ) from None


def print_result(out: Path, as_json: bool) -> int:
    text = (out / "result.json").read_text(encoding="utf-8")
    result = json.loads(text)
    if as_json:
        print(text, end="")
    else:
        say(f"{result['sim_seconds']:g} s simulated in {result['wall_seconds']:.1f} s")
        print(f"{'Goal met' if result['success'] else 'Goal missed'}: {result['reason']}")
        for name, value in result["metrics"].items():
            print(f"  {name}: {json.dumps(value)}")
        print(f"Report: {out / 'report.html'}")
    return GOAL_MET if result["success"] else GOAL_MISSED
