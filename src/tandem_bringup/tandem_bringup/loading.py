"""Loads a scenario with every check, those of its agents included."""

from contextlib import nullcontext
from pathlib import Path

from tandem_bringup.progress import output_to_stderr, say
from tandem_core.errors import InputError
from tandem_core.own_code import CONSTRAINTS, METRICS, find_installed
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import Overrides, load_with_source
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key


def load_runnable(
    name_or_path: str | Path, overrides: Overrides = (), seed: int | None = None
) -> Scenario:
    return runnable_with_source(name_or_path, overrides, seed)[0]


def runnable_with_source(
    name_or_path: str | Path, overrides: Overrides, seed: int | None
) -> tuple[Scenario, Source]:
    scenario, source = load_with_source(name_or_path, overrides, seed)
    check_runnable(scenario, source)
    return scenario, source


def check_runnable(scenario: Scenario, source: Source) -> None:
    from tandem_geometry.scenario_checks import check_geometry

    with output_to_stderr() if scenario.assembly else nullcontext():
        check_geometry(scenario, source)
    if scenario.assembly:
        from tandem_haptics.checks import check_files

        check_files(scenario.assembly, source)
    if scenario.behaviours or scenario.agents:
        from tandem_agents.ajan.checks import check_agents

        if unsupported := check_agents(scenario, source):
            say(f"no plug-in has these node types, so they will fail: {', '.join(unsupported)}")
    _check_plug_ins(scenario, source)
    if scenario.conditions() or scenario.metrics:
        from tandem_evaluation.metric_names import check_metric_names

        check_metric_names(scenario, source)


def try_own_metrics(scenario: Scenario) -> None:
    """Loads them, so that a slip in one shows before the run and not after it."""
    if scenario.metrics:
        from tandem_evaluation.own_metrics import load_measure

        with output_to_stderr():
            for name, spec in scenario.metrics.items():
                load_measure(name, spec)


def _check_plug_ins(scenario: Scenario, source: Source) -> None:
    """That they are installed. None is executed."""
    wanted: dict[Key, tuple[str, str]] = {
        ("metrics", name): (METRICS, it.name or name)
        for name, it in scenario.metrics.items()
        if it.file is None
    }
    wanted |= {
        ("arms", arm, "constraints", name): (CONSTRAINTS, it.name)
        for arm, spec in scenario.arms.items()
        for name, it in spec.constraints.items()
        if it.file is None
    }
    for key, (group, name) in wanted.items():
        try:
            find_installed(group, name)
        except InputError as error:
            raise source.error(key, f"names no file, and {error.cause}") from None
