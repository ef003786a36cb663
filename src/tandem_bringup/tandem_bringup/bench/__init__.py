"""Benchmarks. Each score is a ratio, so that it says something on any machine."""

from pkgutil import resolve_name

from tandem_bringup.bench.score import Score
from tandem_core.errors import InputError, suggestion

# By name, or each measured process would load them all, and count them in its memory.
BENCHMARKS = {
    "apartment": "scenario_bench:bench_scenario",
    "start": "start_bench:bench_start",
    "people": "people_bench:bench_people",
    "arm_control": "arm_bench:bench_arm_control",
    "assembly_line": "scenario_bench:bench_arms_scenario",
    "agents": "agents_bench:bench_agents",
    "wing": "scenario_bench:bench_team_scenario",
    "study": "study_bench:bench_study",
    "click": "click_bench:bench_click",
    "toss": "toss_bench:bench_toss",
    "haptics": "haptics_bench:bench_haptics",
    "viewer": "viewer_bench:bench_viewer",
}


def run_benchmarks(name: str | None, seconds: float) -> list[Score]:
    if name is not None and name not in BENCHMARKS:
        raise InputError(f"there is no benchmark '{name}'; {suggestion(name, BENCHMARKS)}")
    scores = []
    for each in [name] if name else BENCHMARKS:
        scores += resolve_name(f"{__name__}.{BENCHMARKS[each]}")(each, seconds)
    return scores
