"""Benchmarks. Each score is a ratio, so that it says something on any machine."""

from tandem_bringup.bench.agents_bench import bench_agents
from tandem_bringup.bench.arm_bench import bench_arm_control
from tandem_bringup.bench.click_bench import bench_click
from tandem_bringup.bench.haptics_bench import bench_haptics
from tandem_bringup.bench.people_bench import bench_people
from tandem_bringup.bench.scenario_bench import (
    bench_arms_scenario,
    bench_scenario,
    bench_team_scenario,
)
from tandem_bringup.bench.score import Score
from tandem_bringup.bench.start_bench import bench_start
from tandem_bringup.bench.study_bench import bench_study
from tandem_bringup.bench.toss_bench import bench_toss
from tandem_bringup.bench.viewer_bench import bench_viewer
from tandem_core.errors import InputError, suggestion

BENCHMARKS = {
    "apartment": bench_scenario,
    "start": bench_start,
    "people": bench_people,
    "arm_control": bench_arm_control,
    "assembly_line": bench_arms_scenario,
    "agents": bench_agents,
    "wing": bench_team_scenario,
    "study": bench_study,
    "click": bench_click,
    "toss": bench_toss,
    "haptics": bench_haptics,
    "viewer": bench_viewer,
}


def run_benchmarks(name: str | None, seconds: float) -> list[Score]:
    if name is not None and name not in BENCHMARKS:
        raise InputError(f"there is no benchmark '{name}'; {suggestion(name, BENCHMARKS)}")
    names = [name] if name else list(BENCHMARKS)
    return [score for each in names for score in BENCHMARKS[each](each, seconds)]
