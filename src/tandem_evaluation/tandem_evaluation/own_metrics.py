"""Takes the metrics that a scenario brings along, from a file or an installed package."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tandem_core.errors import InputError, suggestion
from tandem_core.own_code import METRICS, blamed_on, load_installed, load_names
from tandem_core.scenario import Scenario
from tandem_core.scenario.scenario import OwnMetric
from tandem_evaluation.api import Run
from tandem_evaluation.verdict import Metrics


@dataclass(frozen=True)
class Measure:
    """`source` is the file or package that `function` is from."""

    name: str
    function: Callable[..., Any]
    arguments: dict[str, Any]
    source: Path

    def of(self, run: Run) -> float | bool | None:
        with blamed_on(self.source):
            value = self.function(run, **self.arguments)
        if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
            value = value.item()
        if not isinstance(value, int | float | None):
            kind = type(value).__name__
            raise self.error(f"returned a {kind}; a metric is one number, a flag or None")
        if isinstance(value, int) and abs(value) >= 2**53:
            raise self.error("returned a whole number too large for a count; return a float")
        return None if value is None or not math.isfinite(value) else value

    def error(self, cause: str) -> InputError:
        """At the line where the function begins."""
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        place = (code.co_filename, code.co_firstlineno) if code else (self.source, None)
        return InputError(f"the metric {self.name} {cause}", *place)


def load_measure(name: str, spec: OwnMetric) -> Measure:
    wanted = spec.name or name
    if spec.file is None:
        function, source = load_installed(METRICS, wanted)
        names = {wanted: function}
    else:
        names, source = load_names(spec.file), spec.file
    if not callable(names.get(wanted)):
        hint = suggestion(wanted, (key for key, it in names.items() if inspect.isfunction(it)))
        raise InputError(f"has no function named {wanted}; {hint}", source)
    measure = Measure(name, names[wanted], spec.arguments, source)
    try:
        inspect.signature(measure.function).bind(None, **spec.arguments)
    except (TypeError, ValueError) as error:
        raise measure.error(f"must take the run, and then its `arguments`: {error}") from None
    return measure


def take_own_metrics(path: Path, scenario: Scenario) -> tuple[Metrics, InputError | None]:
    """Of the recording at `path`. One that fails is null, and the first such fault is returned."""
    metrics: Metrics = dict.fromkeys(scenario.metrics)
    run, faults = Run(path, scenario), []
    for name, spec in scenario.metrics.items() if metrics and len(run.times) else ():
        try:
            metrics[name] = load_measure(name, spec).of(run)
        except InputError as fault:
            faults.append(fault)
    return metrics, next(iter(faults), None)
