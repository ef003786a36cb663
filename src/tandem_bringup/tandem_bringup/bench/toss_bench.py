"""A study of free tosses, beside a plain MuJoCo loop on the same cores."""

import os
import subprocess
import sys
import tempfile
from statistics import fmean

from tandem_bringup.bench.score import Score
from tandem_bringup.bench.study_bench import answer_of
from tandem_bringup.progress import say

MODULE = "tandem_bringup.bench.toss_measure"
TARGET = 0.7
RUNS = 150  # for each core and each of the benchmark's seconds
MOST_CORES = 4


def bench_toss(name: str, seconds: float) -> list[Score]:
    cores = min(len(os.sched_getaffinity(0)), MOST_CORES)
    runs = max(round(RUNS * seconds * cores / 2), 20 * cores)
    say(f"measuring {2 * runs:,} tosses in studies and in plain loops, on {cores} cores")
    studies, loops = [], []
    # In turns, so that a machine that grows slower or faster favours neither.
    for _ in range(2):
        with tempfile.TemporaryDirectory(prefix="tandem-bench-") as folder:
            studies.append(answer_of(_start("study", folder, runs, cores))["runs_per_s"])
            plain = [_start("plain", folder, core, cores) for core in range(cores)]
            loops.append(sum(answer_of(it)["runs_per_s"] for it in plain))
    rates = {
        "study_tosses_per_s": fmean(studies),
        "plain_tosses_per_s": fmean(loops),
        "cores": cores,
    }
    return [Score(name, fmean(studies) / fmean(loops), TARGET, rates)]


def _start(*arguments: object) -> "subprocess.Popen[str]":
    command = [sys.executable, "-P", "-m", MODULE, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
