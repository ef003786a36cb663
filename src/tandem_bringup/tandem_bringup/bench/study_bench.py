"""What a study costs beside its runs: in time, on one worker and on two, and in memory."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

from tandem_bringup.bench.score import Score
from tandem_bringup.progress import say
from tandem_core.errors import RunError

MODULE = "tandem_bringup.bench.study_measure"
SCALING_TARGET, OVERHEAD_TARGET, FLAT_TARGET = 1.8, 1 / 1.1, 0.9
# Runs for each of the benchmark's seconds.
GAZEBO_RUNS, SHORT_RUNS, EMPTY_RUNS = 8, 600, 10_000 / 30
BOX = {"mass": 1, "pose": {"z": 6, "roll_deg": 20}, "shapes": [{"size": [0.1, 0.1, 0.1]}]}
CELL = {
    "duration": 2,
    "physics": {"step": 0.01},
    "world": {"objects": {"table": {"model": "table"}, "box": BOX}},
}

Measured = dict[str, float]


def bench_study(name: str, seconds: float) -> list[Score]:
    with tempfile.TemporaryDirectory(prefix="tandem-bench-") as folder:
        Path(folder, "cell.json").write_text(json.dumps(CELL))
        bench = _Bench(Path(folder))
        say("measuring runs of a falling box on one worker, on two, and without a study")
        runner, runs = f"{MODULE}:real_run", round(GAZEBO_RUNS * seconds)
        # In this order, a machine that grows slower or faster favours neither.
        first, *pairs, last = (bench.study(runner, runs * it // 2, it) for it in (1, 2, 2, 1))
        one, two = _mean([first, last]), _mean(pairs)
        rates = {
            "one_worker_runs_per_s": one["runs_per_s"],
            "two_workers_runs_per_s": two["runs_per_s"],
        }
        scaling = two["runs_per_s"] / one["runs_per_s"]
        scores = [Score(f"{name}.scaling", scaling, SCALING_TARGET, rates)]
        scores.append(_overhead(f"{name}.overhead", two, bench.bare(runner, runs)))
        say("measuring runs of a few milliseconds")
        runner, runs = f"{MODULE}:short_run", round(SHORT_RUNS * seconds)
        two = bench.study(runner, runs, 2)
        scores.append(_overhead(f"{name}.overhead_short", two, bench.bare(runner, runs)))
        say("measuring the driver's memory")
        runs = round(EMPTY_RUNS * seconds)
        few, many = (
            bench.study(f"{MODULE}:empty_run", it, 2)["peak_mb"] for it in (runs, 10 * runs)
        )
        peaks = {"runs": runs, "peak_mb": few, "ten_times_the_runs_peak_mb": many}
        return [*scores, Score(f"{name}.flat_memory", few / many, FLAT_TARGET, peaks)]


def _mean(both: list[Measured]) -> Measured:
    return {key: fmean(it[key] for it in both) for key in both[0]}


def _overhead(name: str, studied: Measured, bare: Measured) -> Score:
    """By the time that goes into runs, which unlike their number holds on an unsteady machine."""
    ratio = studied["busy"] / (2 * bare["busy"])
    measured = {"run_ms": 1000 / bare["runs_per_s"], "overhead_percent": 100 * (1 / ratio - 1)}
    return Score(name, ratio, OVERHEAD_TARGET, measured)


class _Bench:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def study(self, runner: str, runs: int, workers: int) -> Measured:
        return answer_of(self._start("study", runner, runs, workers))

    def bare(self, runner: str, runs: int) -> Measured:
        """The mean of two processes that only call the runner."""
        both = [self._start("bare", runner, runs // 2, 1) for _ in range(2)]
        return _mean([answer_of(process) for process in both])

    def _start(self, what: str, runner: str, runs: int, workers: int) -> Any:
        own = Path(tempfile.mkdtemp(dir=self._folder))
        varied = {"world.objects.box.pose.x": {"uniform": [-0.2, 0.2]}}
        study = {"scenario": "../cell.json", "seeds": runs, "vary": varied}
        (own / "study.json").write_text(json.dumps(study))
        command = [sys.executable, "-P", "-m", MODULE, what, str(own), runner, str(workers)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def answer_of(process: Any) -> Measured:
    text = process.communicate()[0]
    if process.returncode:
        raise RunError("a measurement broke off; its own message is above")
    return dict(json.loads(text))
