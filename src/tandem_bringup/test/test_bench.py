from pkgutil import resolve_name

import pytest

from tandem_bringup.bench import BENCHMARKS, run_benchmarks
from tandem_bringup.bench.score import Score


def test_ratios_follow_from_the_measurements_and_more_is_better(monkeypatch):
    def measure(what, _name, _seed, seconds):
        slowness = {"lockstep": 0.5, "bare": 0.2, "processes": 1.0, "memory": 0.0}[what]
        return {
            "sim_seconds": seconds,
            "wall_seconds": slowness * seconds,
            "peak_mb": 700 + seconds,
        }

    monkeypatch.setattr("tandem_bringup.bench.scenario_bench.measure_apart", measure)
    records = [score.as_record() for score in run_benchmarks("apartment", 30)]
    assert {record["name"]: (record["ratio"], record["met"]) for record in records} == {
        "apartment.speed": (pytest.approx(0.4), False),
        "apartment.memory": (2.0, True),
        "apartment.flat_memory": (0.73, False),
        "apartment.real_time": (1.0, True),
    }


def test_every_benchmark_names_a_function():
    assert all(callable(resolve_name(f"tandem_bringup.bench.{it}")) for it in BENCHMARKS.values())


def test_a_line_keeps_its_columns_apart():
    words = Score("tick", 0.72, 1 / 1.5, {"ms": 5.25}).as_text().split()
    assert words == ["tick", "0.72", "target", "0.67", "met", "ms", "5.25"]
