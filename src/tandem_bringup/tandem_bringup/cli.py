"""The command line. Each command imports what it needs, so that help and errors come quickly."""

import json
import math
import sys
from pathlib import Path
from typing import Annotated

import typer

from tandem_bringup import device_command, impact_commands, new_command
from tandem_bringup.exit_status import GOAL_MET, GOAL_MISSED, report_failure
from tandem_bringup.options import AsJson, Overrides, Port, Seed, Texts

app = typer.Typer(
    help="Tandem: a lab for robots that work with people, on ROS 2 and Gazebo.",
    epilog="Exit status: 0 goal met, 1 goal missed, 2 bad input, 3 our fault.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.add_typer(new_command.app)
app.add_typer(impact_commands.app)
app.add_typer(device_command.app)


@app.command()
def run(
    scenario: Annotated[str, typer.Argument(help="A built-in name, a file or a run's folder.")],
    seed: Seed = None,
    overrides: Overrides = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder. Default: runs/NAME-SEED.")
    ] = None,
    processes: Annotated[
        bool, typer.Option("--processes", help="One process per node, paced to the wall clock.")
    ] = False,
    without: Annotated[
        Texts, typer.Option(metavar="NODE", help="Leave a node out, as robot/slam. Repeatable.")
    ] = None,
    wait_for: Annotated[
        Texts, typer.Option(metavar="NODE", help="Hold the clock for your own node. Repeatable.")
    ] = None,
    view: Annotated[bool, typer.Option("--view", help="Watch and edit it in a browser.")] = False,
    speed: Annotated[
        str | None,
        typer.Option(metavar="X", help="With --view: times real time (1), 0 for paused, or max."),
    ] = None,
    port: Port = 0,
    parent: Annotated[int | None, typer.Option(hidden=True)] = None,
    as_json: AsJson = False,
) -> None:
    """Run a scenario, record it and write a report."""
    from tandem_bringup.stop import StopRequest, stop_with_parent

    if parent is not None:
        stop_with_parent(parent)
    if view:
        import asyncio

        from tandem_bringup.viewing import read_speed, view_run
        from tandem_viewer.live_run import Launch

        flags = [f"--without={it}" for it in without or []] + ["--processes"] * processes
        flags += [f"--wait-for={it}" for it in wait_for or []] + ["--json"] * as_json
        launch = Launch(scenario, seed, overrides or [], flags + [f"--out={out}"] * bool(out))
        raise typer.Exit(asyncio.run(view_run(launch, port, read_speed(speed or "1"))))
    if speed is not None or port:
        raise typer.BadParameter("--speed and --port need --view")
    stop = StopRequest()
    from tandem_bringup.run import RunRequest, run_command

    request = RunRequest(
        scenario, seed, overrides or [], out, processes, without or [], wait_for or []
    )
    raise typer.Exit(run_command(request, stop, as_json))


@app.command()
def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .mp4, .webm or .gif, and end.")
    ] = None,
    start: Annotated[float, typer.Option(min=0, help="Of the film, in simulated seconds.")] = 0.0,
    end: Annotated[float | None, typer.Option(min=0, help="Default: the run's end.")] = None,
    speed: Annotated[float, typer.Option(min=0.01, max=1e4, help="Times real time.")] = 1.0,
    width: Annotated[int, typer.Option(min=160, max=3840, help="In pixels.")] = 960,
    rate: Annotated[float, typer.Option(min=1, max=60, help="Pictures a second.")] = 20.0,
    port: Port = 0,
) -> None:
    """Watch a recorded run in a browser, or make a film of it."""
    import asyncio

    from tandem_bringup.viewing import Take, export_film, view_replay

    if export is None:
        raise typer.Exit(asyncio.run(view_replay(folder.expanduser(), port)))
    take = Take(start, math.inf if end is None else end, speed, width, rate)
    raise typer.Exit(asyncio.run(export_film(folder.expanduser(), export.expanduser(), take)))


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
    # Names in users' files must print whatever the terminal's encoding.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="tandem")
    except Exception as error:
        sys.exit(report_failure(error))
