"""The study command, and the checks that come before its first run."""

import json
import sys
from pathlib import Path

from tandem_bringup.exit_status import GOAL_MET, GOAL_MISSED
from tandem_bringup.loading import load_runnable, try_own_metrics
from tandem_bringup.progress import StatusLine, say
from tandem_bringup.stop import StopRequest
from tandem_core.errors import InputError, suggestion
from tandem_core.scenario.requirements import read_requirement
from tandem_studies.plan.scenarios import Scenarios
from tandem_studies.plan.study_file import Study, read_study
from tandem_studies.results import Results
from tandem_studies.running.standing import Standing

RUNNER = "tandem_bringup.studies.runner:run_job"


def load_study(name_or_path: str | Path) -> Study:
    """With what can be known of its scenarios without running them."""
    study = read_study(name_or_path)
    scenarios = Scenarios(study)
    samples = scenarios.samples()
    try:
        load_runnable(study.scenario, scenarios.first_layers())
    except InputError:
        # Values that clash fail their own runs only. A fault that is there without them stops all.
        load_runnable(study.scenario, scenarios.fixed_layers())
    if study.metric_mentions:
        from tandem_evaluation.metric_names import metric_names

        known = set(metric_names(samples[0]))
        for name, node in study.metric_mentions.items():
            if name not in known and not any(name in metric_names(it) for it in samples[1:]):
                hint = suggestion(name, known)
                raise node.error(f"{name[:80]} is no metric of this scenario; {hint}")
    return study


def describe_study(path: str | Path) -> dict[str, object]:
    study = load_study(path)
    varied = [*study.varied, *(study.recorded.columns if study.recorded else ())]
    return {"name": study.name, "design": study.design, "runs": study.runs, "varied": varied}


class Terminal:
    """Shows a study's progress on standard error."""

    def __init__(self, stop: StopRequest) -> None:
        self._stop, self._line = stop, StatusLine()

    def say(self, text: str) -> None:
        say(text)

    def show(self, standing: Standing) -> None:
        self._line.update(standing.in_words)

    def wants_to_stop(self) -> bool:
        return bool(self._stop)


def study_command(
    file: str,
    out: Path,
    workers: int | None,
    scheduler: str | None,
    stop: StopRequest,
    as_json: bool,
) -> int:
    if workers is not None and scheduler is not None:
        raise InputError("--workers is for a local cluster; a scheduler has workers of its own")
    study, out = load_study(file), out.expanduser()
    try_own_metrics(Scenarios(study).samples()[0])
    from tandem_studies.running.driver import Means, run_study

    say(f"running {study.name}, {'up to ' * bool(study.search)}{study.runs:,} runs, in {out}")
    is_complete = run_study(study, out, Means(RUNNER, workers, scheduler), Terminal(stop))
    with Results(out) as results:
        summary = _summary(results, is_complete)
    print(json.dumps(summary, indent=2) if as_json else _in_words(summary, out))
    sys.stdout.flush()
    if not is_complete and stop.signal is not None:
        return 128 + stop.signal
    return GOAL_MET if summary["success"] else GOAL_MISSED


def _summary(results: Results, is_complete: bool) -> dict[str, object]:
    from tandem_studies.report.page import best_row

    met, broken = results.stored("success").sum(), (results.stored("status") != b"ran").sum()
    success, objective, best = met == len(results), results.header.objective, None
    if objective:
        best = best_row(results, objective)
        until = objective.until and read_requirement(objective.until)
        success = best is not None and (not until or any(map(until.holds, results.rows())))  # type: ignore[arg-type]
    return {
        "study": results.header.name,
        "complete": is_complete,
        "success": bool(success and is_complete),
        "runs": len(results),
        "goal_met": int(met),
        "goal_missed": int(len(results) - met - broken),
        "broken": int(broken),
        "objective": objective and objective.metric,
        "best": best,
    }


def _in_words(summary: dict[str, object], out: Path) -> str:
    lines = [
        f"{'Done' if summary['complete'] else 'Stopped'} after {summary['runs']:,} runs: "
        f"{summary['goal_met']:,} met their goal, {summary['goal_missed']:,} missed it, "
        f"{summary['broken']:,} were refused, crashed or hung"
    ]
    if isinstance(best := summary["best"], dict):
        lines += [
            f"Best {summary['objective']}: {best[summary['objective']]}",
            f"  {best['command']}",
        ]
    return "\n".join([*lines, f"Report: {out / 'report.html'}"])
