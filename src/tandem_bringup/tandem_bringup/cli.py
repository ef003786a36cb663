"""The command line. Each command imports what it needs, so that help and errors come quickly."""

import gc
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from tandem_bringup import device_command, impact_commands, new_command, run_commands
from tandem_bringup.exit_status import GOAL_MET, GOAL_MISSED, report_failure
from tandem_bringup.options import AsJson, Overrides, Seed, Texts
from tandem_core.failures import unwritable

app = typer.Typer(
    help="Tandem: a lab for robots that work with people, on ROS 2 and Gazebo.",
    epilog="Exit status: 0 goal met, 1 goal missed, 2 bad input, 3 our fault.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in run_commands.COMMANDS:
    app.command()(command)
app.add_typer(new_command.app)
app.add_typer(impact_commands.app)
app.add_typer(device_command.app)


@app.command()
def study(
    file: Annotated[str, typer.Argument(help="A study file, or a built-in name.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The study's folder.")],
    workers: Annotated[
        int | None, typer.Option(min=1, max=1000, metavar="N", help="Default: one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, or its .json file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make many runs, compare them and write a report. Run it again to resume."""
    from tandem_bringup.stop import StopRequest

    stop = StopRequest()
    from tandem_bringup.studies.command import study_command

    raise typer.Exit(study_command(file, out, workers, scheduler, stop, as_json))


@app.command()
def results(
    studies: Annotated[list[Path], typer.Argument(help="Folders of studies, or their study.h5.")],
    where: Annotated[
        Texts, typer.Option(metavar="CONDITION", help="Such as 'collisions > 0'. Repeatable.")
    ] = None,
    columns: Annotated[str, typer.Option(metavar="A,B", help="The columns to show.")] = "",
    sort: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Write -COLUMN for the largest first.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="The most rows.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A new .csv or .json file, or a folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List, filter, merge and export the rows of studies."""
    from tandem_bringup.studies.listing import Query, results_command

    names = [name.strip() for name in columns.split(",") if name.strip()]
    results_command(studies, Query(where or [], names, sort, limit), out, as_json)


@app.command()
def check(
    file: Annotated[str, typer.Argument(help="Any file that Tandem reads.")],
    mapping: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The joint names of a motion capture.")
    ] = None,
    unit: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of a CAD part: m, cm, mm or in.")
    ] = None,
    material: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of a CAD part, such as steel, for its mass.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Read an input file, and say what was understood or what is wrong."""
    from tandem_bringup.check import as_text, describe_file

    description = describe_file(file, mapping, unit, material)
    print(json.dumps(description, indent=2) if as_json else as_text(description))


@app.command()
def bench(
    name: Annotated[str | None, typer.Argument(help="A benchmark. Default: all.")] = None,
    seconds: Annotated[
        float, typer.Option(min=2, max=3600, help="Simulated seconds of the short runs.")
    ] = 30.0,
    as_json: AsJson = False,
) -> None:
    """Measure speed and memory, each beside its baseline."""
    from tandem_bringup.bench import run_benchmarks

    scores = run_benchmarks(name, seconds)
    if as_json:
        print(json.dumps([score.as_record() for score in scores], indent=2))
    else:
        print("\n".join(score.as_text() for score in scores))
    raise typer.Exit(GOAL_MET if all(score.met for score in scores) else GOAL_MISSED)


@app.command()
def motions(
    scenario: Annotated[str, typer.Argument(help="A built-in name or a file.")],
    arm: Annotated[str | None, typer.Option(metavar="NAME", help="Default: the first.")] = None,
    task: Annotated[int, typer.Option(min=1, help="The number of one of its tasks.")] = 1,
    count: Annotated[int, typer.Option(min=1, max=10_000, help="Motions wanted.")] = 20,
    rank: Annotated[
        str, typer.Option(metavar="BY", help="plausibility, duration, effort or clearance.")
    ] = "plausibility",
    seed: Seed = None,
    overrides: Overrides = None,
    as_json: AsJson = False,
) -> None:
    """Sample distinct, plausible motions of an arm to a target, and rank them."""
    from tandem_bringup.motions import as_table, describe_motions

    description = describe_motions(scenario, overrides or [], seed, arm, task, count, rank)
    print(json.dumps(description) if as_json else as_table(description))
    raise typer.Exit(GOAL_MET if len(description["motions"]) == count else GOAL_MISSED)


@app.command()
def plan(
    domain: Annotated[Path, typer.Argument(help="The PDDL domain.")],
    problem: Annotated[Path, typer.Argument(help="The PDDL problem.")],
    seconds: Annotated[float, typer.Option(min=0.1, help="Processor time for the search.")] = 300.0,
    as_json: AsJson = False,
) -> None:
    """Solve a STRIPS task with GraphPlan, or show that it has no solution."""
    from tandem_bringup.task_plans import as_plan_file, describe_plan

    description = describe_plan(domain, problem, seconds)
    print(json.dumps(description, indent=2) if as_json else as_plan_file(description))
    raise typer.Exit(GOAL_MET if description["solvable"] else GOAL_MISSED)


@app.command()
def train_motion(
    clips: Annotated[Path, typer.Argument(help="The folder of BVH files.")],
    segments: Annotated[Path, typer.Argument(help="The YAML list of what to learn from.")],
    out: Annotated[Path, typer.Argument(help="The .npz file to write.")],
    effort: Annotated[
        float, typer.Option(min=0.01, max=10, help="Scales the time spent; 0.1 for a first look.")
    ] = 1.0,
) -> None:
    """Learn people's motion from motion capture."""
    from tandem_bringup.progress import say
    from tandem_human.training import train

    slowest, fastest = train(clips, segments, out, effort, say).gait_speeds
    print(f"Wrote {out}, which knows walks of {slowest:.2f} to {fastest:.2f} m/s.")


# ./tandem serves the next three itself. They stand here to be listed in the help.
@app.command("test")
def run_tests() -> None:
    """Check lint, format, types and layers, then run the tests. Arguments go to pytest."""
    raise typer.BadParameter("run it from a checkout, as ./tandem test")


@app.command()
def doctor() -> None:
    """Name what is missing or wrong on this machine, without setting anything up."""
    raise typer.BadParameter("run it from a checkout, as ./tandem doctor")


@app.command("exec")
def run_inside(command: Annotated[list[str], typer.Argument()]) -> None:
    """Run a command inside Tandem's environment."""
    raise typer.BadParameter(f"run it from a checkout, as ./tandem exec {' '.join(command)}")


def main() -> None:
    # At Python's own 700, the collector takes a tenth of a run's start, and frees nothing.
    gc.set_threshold(50_000)
    # Names in users' files must print whatever the terminal's encoding.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        try:
            app(prog_name="tandem")
        finally:
            _flush_output()
    except Exception as error:
        sys.exit(report_failure(error))


def _flush_output() -> None:
    """Left to Python's exit, a full disk behind standard output would get no word of ours."""
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise unwritable("standard output", error) from None
