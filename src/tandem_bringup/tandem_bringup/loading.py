"""Loads a scenario with every check, those of its agents included."""

from contextlib import nullcontext
from pathlib import Path

from tandem_bringup.progress import output_to_stderr, say
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import Overrides, load_with_source
from tandem_core.scenario.source import Source
from tandem_geometry.scenario_checks import check_geometry


def load_runnable(
    name_or_path: str | Path, overrides: Overrides = (), seed: int | None = None
) -> Scenario:
    return runnable_with_source(name_or_path, overrides, seed)[0]


def runnable_with_source(
    name_or_path: str | Path, overrides: Overrides, seed: int | None
) -> tuple[Scenario, Source]:
    scenario, source = load_with_source(name_or_path, overrides, seed)
    with output_to_stderr() if scenario.assembly else nullcontext():
        check_geometry(scenario, source)
    if scenario.assembly:
        from tandem_haptics.checks import check_files

        check_files(scenario.assembly, source)
    if scenario.behaviours or scenario.agents:
        from tandem_agents.ajan.checks import check_agents

        if unsupported := check_agents(scenario, source):
            say(f"no plug-in has these node types, so they will fail: {', '.join(unsupported)}")
    if scenario.conditions():
        from tandem_evaluation.metric_names import check_metric_names

        check_metric_names(scenario, source)
    return scenario, source
