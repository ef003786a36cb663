"""One measurement, in a process of its own: PARENT WHAT SCENARIO SEED SECONDS. Prints JSON."""

import json
import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from tandem_bringup.run import RunRequest, output_to_stderr, prepare
from tandem_bringup.stop import StopRequest, stop_with_parent
from tandem_geometry.scenario_checks import load_checked

Measured = dict[str, float]


def bare(request: RunRequest, seconds: float, _stop: StopRequest) -> Measured:
    from tandem_human.figures import build_figures
    from tandem_sim.bare import bare_real_time_factor

    scenario = load_checked(request.scenario, seed=request.seed)
    factor = bare_real_time_factor(scenario, build_figures(scenario), seconds)
    return {"sim_seconds": seconds, "wall_seconds": seconds / factor}


def lockstep(request: RunRequest, seconds: float, stop: StopRequest) -> Measured:
    """Timed like the bare server: after start-up and the same lead-in."""
    from tandem_bringup.lockstep import run_lockstep
    from tandem_sim.bare import LEAD_IN

    marks: list[tuple[float, float]] = []

    def mark(simulated: float) -> None:
        if simulated >= LEAD_IN:
            marks[1:] = [(simulated, time.perf_counter())]

    run_lockstep(prepare(replace(request, overrides=[f"duration={LEAD_IN + seconds}"])), stop, mark)
    (first_simulated, first_wall), (last_simulated, last_wall) = marks
    return {"sim_seconds": last_simulated - first_simulated, "wall_seconds": last_wall - first_wall}


def memory(request: RunRequest, seconds: float, stop: StopRequest) -> Measured:
    """Peak resident memory of a lockstep run, its report included."""
    from tandem_bringup.lockstep import run_lockstep
    from tandem_evaluation.results import conclude

    plan = prepare(replace(request, overrides=[f"duration={seconds}", "stop_when_done=false"]))
    run_lockstep(plan, stop)
    conclude(plan.out)
    return {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6}


def processes(request: RunRequest, seconds: float, stop: StopRequest) -> Measured:
    from tandem_bringup.processes import run_processes

    plan = prepare(replace(request, overrides=[f"duration={seconds}"], processes=True))
    run_processes(plan, stop)
    result = json.loads((plan.out / "result.json").read_text(encoding="utf-8"))
    return {name: result[name] for name in ("sim_seconds", "wall_seconds")}


def main(parent: str, what: str, scenario: str, seed: str, seconds: str) -> None:
    stop = StopRequest()
    stop_with_parent(int(parent))
    measure = {each.__name__: each for each in (bare, lockstep, memory, processes)}[what]
    with tempfile.TemporaryDirectory(prefix="tandem-bench-") as out, output_to_stderr():
        measured = measure(RunRequest(scenario, int(seed), out=Path(out)), float(seconds), stop)
    print(json.dumps(measured))


if __name__ == "__main__":
    main(*sys.argv[1:])
