"""Benchmarks. Each figure is a ratio, so that it says something on any machine."""

from tandem_bringup.bench.figure import Figure
from tandem_bringup.bench.scenario_bench import bench_scenario
from tandem_core.errors import InputError, suggestion

BENCHMARKS = {"apartment": bench_scenario}


def run_benchmarks(name: str | None, seconds: float) -> list[Figure]:
    if name is not None and name not in BENCHMARKS:
        raise InputError(f"there is no benchmark '{name}'; {suggestion(name, BENCHMARKS)}")
    names = [name] if name else list(BENCHMARKS)
    return [figure for each in names for figure in BENCHMARKS[each](each, seconds)]
