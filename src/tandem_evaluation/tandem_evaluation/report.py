"""report.html: one page with no scripts that needs no other file."""

import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tandem_core.resources import own_command
from tandem_core.scenario import Scenario
from tandem_evaluation.agents import figures as trees
from tandem_evaluation.arms.figures import COLORS, activity_bars
from tandem_evaluation.assembly.figures import assembly_charts
from tandem_evaluation.ergonomics.figures import strain_figures
from tandem_evaluation.impacts import figures as impacts
from tandem_evaluation.plan_frame import WIDTH, data_address
from tandem_evaluation.plan_view import plan_view
from tandem_evaluation.productivity import figures as productivity
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import Alert, Finding, Utterance
from tandem_evaluation.safety.figures import separation_charts
from tandem_evaluation.scoring import Score
from tandem_evaluation.tiles import tiles_of
from tandem_evaluation.timeline import MAX_ENTRIES, timeline, words
from tandem_evaluation.verdict import Details


def render_report(
    recording: Recording, scenario: Scenario, score: Score, trace_sha256: str, out: Path
) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    entries, left_out = timeline(recording, score)
    minutes = round(scenario.hour_at() * 60)
    return environment.get_template("report.html.j2").render(
        scenario=scenario,
        score=score,
        verdict=score.verdict,
        recording=recording,
        starts_at=f"{minutes // 60:02d}:{minutes % 60:02d}",
        tiles=tiles_of(score, scenario),
        comparison=_comparison(score.verdict.details),
        plan=plan_view(recording, scenario, score),
        plan_width=WIDTH,
        strains=[strain_figures(strain, recording, scenario) for strain in score.strains],
        arm_bars=activity_bars(recording, list(scenario.arms)),
        arm_colors=COLORS,
        assembly_charts=score.assembly and assembly_charts(score.assembly, recording.sim_seconds),
        sides=impacts.side_views(scenario, score, recording.times),
        side_width=impacts.WIDTH,
        stints=(stints := productivity.stints_of(recording, score)),
        gantt=productivity.gantt(recording, score, stints),
        lane_colors=productivity.COLORS,
        separation_charts=separation_charts(recording, score.safety) if score.safety else [],
        trees=trees.tree_figures(recording),
        tree_colors=trees.COLORS,
        picture=_picture(recording),
        dialogue=recording.table(Utterance)[:MAX_ENTRIES],
        timeline=entries,
        left_out=left_out,
        trace_sha256=trace_sha256,
        command=f"{own_command()} run {shlex.quote(_short_path(out / 'scenario.yaml'))}",
    )


def _short_path(path: Path) -> str:
    whole = path.resolve()
    return f"./{whole.relative_to(Path.cwd())}" if whole.is_relative_to(Path.cwd()) else str(whole)


def _comparison(details: Details) -> list[tuple[str, str, str]]:
    """Rows of label, what the robot said and what was so."""
    rows = (
        ("Conclusion", "conclusion", "expected_conclusion"),
        ("Posture", "reported_posture", "true_posture"),
        ("Room", "reported_room", "true_room"),
    )
    return [
        (label, words(details[said] or "\N{EN DASH}"), words(details[true] or "\N{EN DASH}"))
        for label, said, true in rows
        if said in details
    ]


def _picture(recording: Recording) -> str | None:
    """The alert's picture, or else that of the newest finding that has one."""
    for kind in (Alert, Finding):
        for row in reversed(range(len(recording.table(kind)))):
            if jpeg := recording.picture(kind, row):
                return data_address("image/jpeg", jpeg)
    return None
