"""One run of a study, in a process that goes on to make others."""

import gc
import os
import signal
import sys
from functools import cache
from itertools import count
from pathlib import Path

from tandem_bringup.baseline import run_baseline
from tandem_bringup.exit_status import cause_of_crash
from tandem_bringup.isolation import Domain
from tandem_bringup.loading import runnable_with_source
from tandem_bringup.peak_memory import peak_mb
from tandem_bringup.plan import RunPlan, plan_run
from tandem_bringup.runners import run_here
from tandem_bringup.salvage import salvage
from tandem_bringup.stop import NoStop
from tandem_bringup.studies.free_flight import Flights, is_free_flight
from tandem_core.errors import InputError, RunError
from tandem_core.failures import explained
from tandem_core.native_crash import on_native_crash
from tandem_core.scenario import Scenario
from tandem_core.scenario.saving import lasting_name
from tandem_evaluation.recording import Recording
from tandem_evaluation.results import result_of, write_results
from tandem_evaluation.scoring import score
from tandem_sim.gazebo.server import keep_worlds
from tandem_studies.folders import files_in
from tandem_studies.rows import Ending, Job, Outcome
from tandem_studies.running.host import Place, outcome_of

# A process that has grown by this many megabytes since its first run is replaced.
GROWTH = 500
# A run's nodes refer to each other, and the lockstep runner hides them from the collector.
COLLECT_EVERY = 25

_runs, _flights = count(1), Flights()


def run_job(job: Job, place: Place) -> Ending:
    keep_worlds()
    flown = None if place.traces == "all" else _flights.again(job, place)
    if flown is None or _is_kept(flown.success, place):
        try:
            path = place.scenarios / job.scenario
            scenario, source = runnable_with_source(path, job.overrides, job.seed)
        except InputError as error:
            return Ending(outcome_of(error, place))
        if flown is None and place.traces != "all" and is_free_flight(scenario):
            flown = _flights.first(job, scenario, source, place)
        if flown is None or _is_kept(flown.success, place):
            return _recorded(job, scenario, place)
    return Ending(flown)


def _is_kept(success: bool, place: Place) -> bool:
    return place.traces == "all" or (place.traces == "failed" and not success)


def _recorded(job: Job, scenario: Scenario, place: Place) -> Ending:
    try:
        plan = plan_run(scenario, place.out)
    except InputError as error:
        raise error.__cause__ or error from None
    on_native_crash(_last_words)
    if plan.needs_ros:
        _claim_a_domain()
    try:
        run_baseline(plan, NoStop(), lambda _: place.alive())
        run_here(plan, NoStop(), lambda _: place.alive())
    except Exception as error:
        if (known := explained(error)) is None:
            raise
        if _is_kept(False, place):
            salvage(plan.out, str(known))
        files = files_in(plan.out) if _is_kept(False, place) else {}
        return Ending(_broken(known, place), files, is_spent=True)
    gc.unfreeze()
    if plan.needs_ros and next(_runs) % COLLECT_EVERY == 0:
        gc.collect()
    files = {}
    with Recording(plan.out / "run.h5") as recording:
        scored = score(recording, scenario)
        result = result_of(recording, scenario, scored.verdict)
        if _is_kept(result.success, place):
            write_results(plan.out, recording, scenario, scored, result, Path(f"runs/{job.run}"))
            files = files_in(plan.out)
    if scored.fault:
        return Ending(_broken(scored.fault, place), files, is_spent=True)
    verdict = result.reason, result.success, result.trace_sha256, result.sim_seconds
    outcome = Outcome("ran", *verdict, metrics=result.metrics)
    return Ending(outcome, files, peak_mb() > _first_peak() + GROWTH or _leaves_its_mark(plan))


def _broken(error: InputError | RunError, place: Place) -> Outcome:
    """With the line of a fault in the user's code, under a name that is the same on any worker."""
    if isinstance(error, InputError) and str(error.file).endswith(".py"):
        error = InputError(
            str(InputError(error.cause, lasting_name(Path(str(error.file))), error.line))
        )
    return outcome_of(error, place)


def _last_words(crash: signal.Signals) -> None:
    """The last line of this process's log becomes the row's reason."""
    print(cause_of_crash(crash), file=sys.stderr, flush=True)


_first_peak = cache(peak_mb)


@cache
def _claim_a_domain() -> Domain:
    domain = Domain(None)
    os.environ["ROS_DOMAIN_ID"] = str(domain.id)
    return domain


def _leaves_its_mark(plan: RunPlan) -> bool:
    """The renderer starts once in a process, and plug-ins and constraints may keep any state."""
    scenario = plan.scenario
    renders = any(robot.renders for robot in scenario.robots.values())
    if (
        (spec := scenario.arm_controller)
        and scenario.physics.engine == "mujoco"
        and not plan.needs_ros
    ):
        return bool(spec.file or any(arm.constraints for arm in scenario.arms.values()))
    return bool(renders or scenario.arms or scenario.has_linked_data)
