"""Speed and memory of a whole scenario, with its shipped world and sensors."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tandem_bringup.bench.score import Score
from tandem_bringup.progress import say
from tandem_core.errors import RunError

# Several seeds, because the cost of a tick depends on what the robot sees and does.
SEEDS = (0, 1, 2)
SPEED_TARGET = 0.8
MEMORY_LIMIT_MB = 2000.0
LONG_RUN_FACTOR = 10
FLAT_TARGET = 0.9
REAL_TIME_TARGET = 0.98
PLANNER_TARGET = 4.0


def bench_scenario(name: str, seconds: float) -> list[Score]:
    return [_speed(name, seconds), *_memory(name, seconds), _real_time(name, seconds)]


def bench_arms_scenario(name: str, seconds: float) -> list[Score]:
    """Twice the usual seconds, which by default is the whole of a run."""
    runs = [measure_apart("arms", name, seed, 2 * seconds) for seed in SEEDS]
    simulated, wall, planned, planning = (
        sum(run[key] for run in runs)
        for key in ("sim_seconds", "wall_seconds", "planned_seconds", "planner_cpu_seconds")
    )
    pairs = zip(SEEDS, runs, strict=True)
    bare = sum(measure_apart("bare", name, n, it["sim_seconds"])["wall_seconds"] for n, it in pairs)
    return [
        Score(
            f"{name}.versus_bare",
            bare / wall,
            SPEED_TARGET,
            {"bare_real_time_factor": simulated / bare},
        ),
        Score(
            f"{name}.planner",
            planned / planning,
            PLANNER_TARGET,
            {"share_of_real_time": planning / planned},
        ),
        Score(f"{name}.speed", simulated / wall, 1.0, {"real_time_factor": simulated / wall}),
    ]


def bench_team_scenario(name: str, seconds: float) -> list[Score]:
    """Twice the usual seconds, which by default is the first takt."""
    speed = _speed(name, 2 * seconds)
    factor = speed.measured["real_time_factor"]
    return [speed, Score(f"{name}.real_time", factor, 1.0, {"real_time_factor": factor})]


def _speed(name: str, seconds: float) -> Score:
    """Runs end with their task, so that no idle robot flatters the score."""
    simulated = stack_wall = bare_wall = 0.0
    for seed in SEEDS:
        stack = measure_apart("lockstep", name, seed, seconds)
        bare = measure_apart("bare", name, seed, stack["sim_seconds"])
        simulated += stack["sim_seconds"]
        stack_wall += stack["wall_seconds"]
        bare_wall += bare["wall_seconds"]
    measured = {
        "real_time_factor": simulated / stack_wall,
        "bare_real_time_factor": simulated / bare_wall,
    }
    return Score(f"{name}.speed", bare_wall / stack_wall, SPEED_TARGET, measured)


def _memory(name: str, seconds: float) -> list[Score]:
    short = measure_apart("memory", name, SEEDS[0], seconds)["peak_mb"]
    long = measure_apart("memory", name, SEEDS[0], LONG_RUN_FACTOR * seconds)["peak_mb"]
    peaks = {"short_peak_mb": short, "long_peak_mb": long}
    return [
        Score(f"{name}.memory", MEMORY_LIMIT_MB / long, 1.0, {"peak_mb": long}),
        Score(f"{name}.flat_memory", short / long, FLAT_TARGET, peaks),
    ]


def _real_time(name: str, seconds: float) -> Score:
    paced = measure_apart("processes", name, SEEDS[0], seconds)
    factor = paced["sim_seconds"] / paced["wall_seconds"]
    return Score(f"{name}.real_time", factor, REAL_TIME_TARGET, {"real_time_factor": factor})


def measure_apart(what: str, name: str, seed: int, seconds: float) -> dict[str, float]:
    """Each measurement has a fresh process, which inherits no memory and no warm renderer."""
    say(f"measuring {what} on {Path(name).stem}, seed {seed}, {seconds:g} s")
    command = [sys.executable, "-P", "-m", "tandem_bringup.bench.measure", str(os.getpid())]
    command += [what, name, str(seed), str(seconds)]
    child = subprocess.run(command, capture_output=True, text=True, check=False)
    if child.returncode != 0:
        raise RunError(f"the measurement failed:\n{child.stderr}")
    measured: dict[str, float] = json.loads(child.stdout)
    return measured
