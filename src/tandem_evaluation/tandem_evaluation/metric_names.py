"""Which metrics a scenario can have, known before it runs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tandem_core.errors import suggestion
from tandem_core.scenario import Scenario
from tandem_core.scenario.requirements import read_requirement
from tandem_core.scenario.source import Source
from tandem_evaluation.ergonomics.strain import metric_names as strain_names
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.recording import Recording
from tandem_evaluation.scoring import score
from tandem_evaluation.verdict import Metrics
from tandem_evaluation.work_score import WORK_METRICS

# The columns that a study's rows have beside their metrics.
_TAKEN = (
    "run",
    "seed",
    "status",
    "success",
    "reason",
    "command",
    "overrides",
    "scenario",
    "sim_seconds",
    "wall_seconds",
    "trace_sha256",
)


def idle_metrics(scenario: Scenario) -> Metrics:
    """Of a run in which nothing happens. The user's own are null, and are not executed."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "run.h5")
        Recorder(path, scenario).close()
        with Recording(path) as recording:
            return score(recording, scenario).verdict.metrics


def metric_names(scenario: Scenario) -> list[str]:
    """Those of an idle run, and those that people have once they get a task."""
    names = list(idle_metrics(scenario))
    if people := list(scenario.people_present()):
        names += [*WORK_METRICS, *strain_names(people)]
    return names


def check_metric_names(scenario: Scenario, source: Source) -> None:
    built_in = metric_names(scenario.with_only_metrics(()))
    for name in (it for it in scenario.metrics if it in (*built_in, *_TAKEN)):
        raise source.error(("metrics", name), "has a name that results already use; choose another")
    known = [*built_in, *scenario.metrics]
    for key, text in scenario.conditions().items():
        for name in (it for it in read_requirement(text).metrics if it not in known):
            cause = f"names {name[:80]}, no metric of this scenario; {suggestion(name, known)}"
            raise source.error(key, cause)
