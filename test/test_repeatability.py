"""A seed fixes a run, whatever else the machine is doing."""

import json

import pytest

OVERRIDES = ("duration=4",)


@pytest.fixture(scope="module")
def alone(tandem):
    return tandem.run("apartment", *OVERRIDES, seed=3, flags=["--json"])


@pytest.fixture(scope="module")
def side_by_side(tandem, alone):
    """Three runs at once, which also loads the machine."""
    return {
        "same": tandem.start_run("apartment", *OVERRIDES, seed=3),
        "resolved": tandem.start_run(alone.out / "scenario.yaml"),
        "other": tandem.start_run("apartment", *OVERRIDES, seed=4),
    }


def test_the_run_is_one_in_which_something_happens(alone):
    assert alone.result["metrics"]["distance_m"] > 0


def test_json_output_is_the_result_and_nothing_else(alone):
    assert json.loads(alone.stdout) == alone.result


@pytest.mark.parametrize("run", ["same", "resolved"])
def test_the_same_seed_gives_the_same_run(alone, side_by_side, run):
    for key in ("trace_sha256", "metrics"):
        assert side_by_side[run].result[key] == alone.result[key]


def test_another_seed_gives_another_run(alone, side_by_side):
    assert side_by_side["other"].result["trace_sha256"] != alone.result["trace_sha256"]
