"""The commands that make a run, or work on its folder. Each imports only what it needs."""

import math
from pathlib import Path
from typing import Annotated

import typer

from tandem_bringup.options import AsJson, Overrides, Port, Seed, Texts

RunFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")]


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
    bag: Annotated[
        bool, typer.Option("--bag", help="Also record a rosbag, with the sensors, in bag/.")
    ] = False,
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
        flags += ["--bag"] * bag
        launch = Launch(scenario, seed, overrides or [], flags + [f"--out={out}"] * bool(out))
        raise typer.Exit(asyncio.run(view_run(launch, port, read_speed(speed or "1"))))
    if speed is not None or port:
        raise typer.BadParameter("--speed and --port need --view")
    stop = StopRequest()
    from tandem_bringup.run import RunRequest, run_command

    request = RunRequest(
        scenario, seed, overrides or [], out, processes, without or [], wait_for or [], bag
    )
    raise typer.Exit(run_command(request, stop, as_json))


def replay(
    folder: RunFolder,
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


def export(
    folder: RunFolder,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The bag's folder, which is new.")],
    sensors: Annotated[
        bool, typer.Option("--sensors", help="Repeat the run, to get scans, pictures and plans.")
    ] = False,
) -> None:
    """Write a run as an MCAP rosbag, with standard types for all that RViz shows."""
    from tandem_bringup.stop import StopRequest

    stop = StopRequest()
    from tandem_bringup.export.command import export_command

    raise typer.Exit(export_command(folder.expanduser(), out.expanduser(), sensors, stop))


def score(folder: RunFolder, as_json: AsJson = False) -> None:
    """Make a run's result and report again from its recording, as after a kill or a full disk."""
    from tandem_bringup.progress import output_to_stderr
    from tandem_bringup.run import print_result
    from tandem_evaluation.results import conclude_again

    with output_to_stderr():
        out = conclude_again(folder.expanduser())
    raise typer.Exit(print_result(out, as_json))


COMMANDS = (run, replay, export, score)
