"""Turns a run's folder into result.json, junit.xml and report.html."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import load_scenario
from tandem_core.whole_file import write_text
from tandem_evaluation.assembly.figures import write_sound
from tandem_evaluation.durable_file import remove_working_copies
from tandem_evaluation.ergonomics.strain import as_csv
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.recording import Recording, recording_in
from tandem_evaluation.report import render_report
from tandem_evaluation.requirements import as_junit
from tandem_evaluation.scoring import Score, score
from tandem_evaluation.verdict import Details, Metrics, Verdict

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Result:
    """The content of result.json, which docs/results.md describes."""

    scenario: str
    seed: int
    success: bool
    reason: str
    sim_seconds: float
    wall_seconds: float
    trace_sha256: str
    metrics: Metrics
    details: Details

    def as_json(self) -> str:
        """The text of result.json."""
        content = {"format_version": FORMAT_VERSION, **asdict(self)}
        return json.dumps(content, indent=2, allow_nan=False)


def conclude(out: Path, interrupted: str | None = None) -> Result:
    """Scores the run in `out` from its scenario.yaml and run.h5, once its recorder has ended.

    `interrupted` says why the run was broken off, if it was. Otherwise a fault in one of the
    user's own metrics is raised, once everything has been written.
    """
    scenario = load_scenario(out / "scenario.yaml")
    path = out / "run.h5"
    if interrupted is not None and not path.exists():
        Recorder(path, scenario).close()
    remove_working_copies(path)
    with Recording(path) as recording:
        scored = score(recording, scenario, interrupted)
        result = result_of(recording, scenario, scored.verdict)
        write_results(out, recording, scenario, scored, result, out)
    if scored.fault and interrupted is None:
        raise scored.fault
    return result


def conclude_again(folder: Path) -> Path:
    """As `conclude`, for a folder that a user names. A broken-off run keeps its reason."""
    path = recording_in(folder)
    interrupted = None
    with suppress(OSError, ValueError, KeyError, TypeError):
        earlier = json.loads(path.with_name("result.json").read_bytes())
        interrupted = (
            earlier["reason"] if earlier["details"]["ended_by"] == "interruption" else None
        )
    conclude(path.parent, interrupted)
    return path.parent


def write_results(
    out: Path, recording: Recording, scenario: Scenario, scored: Score, result: Result, shown: Path
) -> None:
    """The report's command names the folder as `shown`, which is where it will end up."""
    write_text(out / "result.json", result.as_json() + "\n")
    if scored.strains:
        write_text(out / "ergonomics.csv", as_csv(scored.strains))
    if scored.assembly:
        write_sound(out / "contacts.wav", scored.assembly, recording.sim_seconds)
    is_broken = scored.interrupted or scored.fault is not None
    junit = as_junit(scenario, scored.verdict, scored.checks, is_broken, result.wall_seconds)
    write_text(out / "junit.xml", junit)
    page = render_report(recording, scenario, scored, result.trace_sha256, shown)
    write_text(out / "report.html", page)


def result_of(recording: Recording, scenario: Scenario, verdict: Verdict) -> Result:
    return Result(
        scenario=scenario.name,
        seed=scenario.seed,
        success=verdict.success,
        reason=verdict.reason,
        sim_seconds=round(recording.sim_seconds, 6),
        wall_seconds=round(recording.wall_seconds, 3),
        trace_sha256=recording.trace_sha256(),
        metrics=verdict.metrics,
        details=verdict.details,
    )
