"""How long a user waits between the command and the first tick."""

import statistics
import subprocess
import sys
import tempfile
import time

from tandem_bringup.bench.scenario_bench import SEEDS
from tandem_bringup.bench.score import Score
from tandem_bringup.progress import say
from tandem_core.errors import RunError
from tandem_core.resources import resource

SCENARIOS = ("apartment", "assembly_line", "wing")
PATIENCE = 5.0  # seconds


def bench_start(name: str, _seconds: float) -> list[Score]:
    scores = []
    for scenario in SCENARIOS:
        say(f"measuring the start of {scenario}")
        # The very first run fills the caches of bytecode, compiled loops and shaders.
        waits = [_seconds_to_first_tick(scenario, seed) for seed in (SEEDS[0], *SEEDS)][1:]
        wait = statistics.median(waits)
        scores.append(Score(f"{name}.{scenario}", PATIENCE / wait, 1.0, {"seconds": wait}))
    return scores


def _seconds_to_first_tick(scenario: str, seed: int) -> float:
    launcher = resource("tandem")
    program = [str(launcher)] if launcher.is_file() else ["-P", "-m", "tandem_bringup"]
    with tempfile.TemporaryDirectory(prefix="tandem-bench-") as out:
        command = [sys.executable, *program, "run", scenario, f"--seed={seed}", f"--out={out}"]
        began, said = time.perf_counter(), []
        with subprocess.Popen(
            [*command, "--set=duration=0.1"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as run:
            for line in run.stderr or ():
                if "the clock is running" in line:
                    waited = time.perf_counter() - began
                    run.communicate()
                    return waited
                said.append(line)
    raise RunError(f"the measurement failed:\n{''.join(said)}")
