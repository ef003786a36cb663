"""One measurement of a study, in a process of its own: WHAT FOLDER RUNNER WORKERS. Prints JSON.

Both ways are timed from when a fifth of the runs have begun, so that start-up is left out.
"""

import hashlib
import json
import os
import pkgutil
import shutil
import sys
import time
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tandem_bringup.peak_memory import peak_mb
from tandem_bringup.studies.command import RUNNER
from tandem_core.errors import RunError
from tandem_core.frames import Array
from tandem_studies.rows import Ending, Job, Metrics, Outcome
from tandem_studies.running.host import Place, Runner

if TYPE_CHECKING:
    from tandem_studies.running.standing import Standing

LEAD_IN = 0.2
# A fixed amount of work, which takes a few milliseconds.
SHORT_ROUNDS = 20_000


def _clocked(runner: Runner) -> Runner:
    """Its rows also say when they began, and what processor time they took."""

    def run(job: Job, place: Place) -> Ending:
        began, spent = time.time(), time.process_time()
        ending = runner(job, place)
        ending.outcome.metrics.update(began_s=began, processor_s=time.process_time() - spent)
        return ending

    return run


def _hashing(job: Job, _place: Place, rounds: int) -> Ending:
    """Simulates nothing, and returns a row of the usual size."""
    digest = hashlib.pbkdf2_hmac("sha256", repr(job).encode(), b"", rounds)
    metrics: Metrics = {f"metric_{number}_m": digest[number] / 7 for number in range(6)}
    return Ending(Outcome("ran", "ran to the end", True, digest.hex(), 1.0, metrics=metrics))


empty_run = _clocked(partial(_hashing, rounds=1))
short_run = _clocked(partial(_hashing, rounds=SHORT_ROUNDS))
real_run = _clocked(lambda job, place: pkgutil.resolve_name(RUNNER)(job, place))


class Silence:
    def say(self, text: str) -> None:
        """A new study has nothing to say."""

    def show(self, standing: "Standing") -> None:
        if standing.counts["broken"]:
            raise RunError("a run of the benchmark broke off")

    def wants_to_stop(self) -> bool:
        return False


def _rates(began: Array, spent: Array, end: float) -> dict[str, float]:
    """`busy` is the runs' own processor time in each second."""
    start = float(np.quantile(began, LEAD_IN))
    counted = spent[began >= start]
    return {
        "runs_per_s": len(counted) / (end - start),
        "busy": float(counted.sum()) / (end - start),
    }


def study(folder: Path, runner: str, workers: int) -> dict[str, float]:
    """Until the report is written."""
    from tandem_studies.plan.study_file import read_study
    from tandem_studies.results import Results
    from tandem_studies.running.driver import Means, run_study

    # A spare core would slow a single worker, as Gazebo's threads must then wake it at each step.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:workers])
    out = folder / "out"
    run_study(read_study(folder / "study.json"), out, Means(runner, workers), Silence())
    peak = {"peak_mb": peak_mb()}
    with Results(out) as results:
        times = results.column("began_s"), results.column("processor_s")
    return peak | _rates(*times, (out / "report.html").stat().st_mtime)


def bare(folder: Path, runner: str, _workers: int) -> dict[str, float]:
    from tandem_studies.folders import write_folder
    from tandem_studies.plan.design import Design
    from tandem_studies.plan.scenarios import Scenarios
    from tandem_studies.plan.study_file import read_study

    planned, run = read_study(folder / "study.json"), pkgutil.resolve_name(runner)
    scenarios, design = Scenarios(planned), Design(planned)
    jobs = [scenarios.job(number, *design.point(number))[0] for number in range(planned.runs)]
    write_folder(folder / jobs[0].scenario, scenarios.resolved(()).files or {})
    place, rows = Place(folder, folder / "out", "none", lambda: None), []
    with (folder / "log").open("w") as log, redirect_stderr(log):
        for job in jobs:
            rows.append(run(job, place).outcome.metrics)
            if place.out.exists():
                shutil.rmtree(place.out)
    end = time.time()
    began, spent = (np.array([row[key] for row in rows]) for key in ("began_s", "processor_s"))
    return _rates(began, spent, end)


if __name__ == "__main__":
    what, where, runner_name, count = sys.argv[1:]
    print(json.dumps({"study": study, "bare": bare}[what](Path(where), runner_name, int(count))))
    sys.stdout.flush()
    # A world that is kept for a next run would be torn down in no order.
    os._exit(0)
