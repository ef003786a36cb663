"""The impact lab's commands. Each imports what it needs, so that help and errors come quickly."""

import json
import signal
from pathlib import Path
from typing import Annotated

import typer

from tandem_bringup.options import AsJson, Overrides, Seed
from tandem_core.resources import own_command

app = typer.Typer()


@app.command()
def identify(
    recordings: Annotated[Path, typer.Argument(help="A CSV file, a run.h5, or a folder of them.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the model and report.")],
    validate: Annotated[
        Path | None,
        typer.Option(
            metavar="RECORDINGS", help="Default: the odd tosses, which the fit then leaves out."
        ),
    ] = None,
    engine: Annotated[str, typer.Option(metavar="NAME", help="mujoco or gazebo.")] = "mujoco",
    model: Annotated[
        str,
        typer.Option(metavar="NAME", help="The object as it is stated: a model's name or file."),
    ] = "cube",
    name: Annotated[
        str | None, typer.Option("--object", metavar="NAME", help="Which of a run's objects.")
    ] = None,
    rate: Annotated[
        float, typer.Option(min=10, max=10_000, help="Samples a second, for a file without times.")
    ] = 148.0,
    effort: Annotated[
        float, typer.Option(min=0.01, max=100, help="Scales the time spent; 0.2 for a first look.")
    ] = 1.0,
    as_json: AsJson = False,
) -> None:
    """Fit an object's contact and body parameters to recorded trajectories."""
    from tandem_bringup.identify import Request, identify
    from tandem_bringup.progress import output_to_stderr

    with output_to_stderr():
        result = identify(Request(recordings, out, validate, engine, model, name, rate, effort))
    if as_json:
        print(json.dumps(result, indent=2))
        return
    for key in (key for key in ("fit", "validation") if result[key]):
        it = result[key]
        errors = f"{it['position_error_percent']:.1f}% of the width"
        errors += f" and {it['rotation_error_deg']:.1f} degrees"
        print(f"{key.capitalize()}: {errors} off, over {it['tosses']} tosses")
    print(f"Model: {out / 'model.yaml'}\nReport: {out / 'report.html'}")


@app.command()
def control(
    scenario: Annotated[str, typer.Argument(help="A built-in name or a file.")],
    address: Annotated[
        str | None, typer.Option("--address", metavar="ADDRESS", help="Default: the scenario's.")
    ] = None,
    seed: Seed = None,
    overrides: Overrides = None,
    parent: Annotated[int | None, typer.Option(hidden=True)] = None,
) -> None:
    """Run a scenario's arm controller against a CLICK server."""
    from tandem_bringup.loading import load_runnable
    from tandem_core.errors import InputError
    from tandem_core.parent_death import end_with_parent
    from tandem_geometry.arms.installed import installed_arms
    from tandem_manipulation.impacts.controllers import make_controller
    from tandem_sim.click.client import drive

    if parent is not None:
        end_with_parent(parent, signal.SIGKILL)
    loaded = load_runnable(scenario, overrides or [], seed)
    if loaded.arm_controller is None or not loaded.arm_controller.is_given:
        raise InputError("has no arm_controller with a file or a job", scenario)
    signals = {name: arm.signals for name, arm in installed_arms(loaded).items()}
    drive(
        address or loaded.arm_controller.address, signals, lambda: make_controller(loaded, signals)
    )


@app.command()
def save(
    run: Annotated[Path, typer.Argument(help="A run's folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to start runs from.")],
    impact: Annotated[int, typer.Option(min=1, metavar="N", help="Which of its impacts.")] = 1,
    lead: Annotated[
        float, typer.Option(min=0, max=3600, help="Seconds before that impact.")
    ] = 0.02,
) -> None:
    """Save a run's state just before an impact, to start from there with changed conditions."""
    from tandem_bringup.recorded_runs import save_before_impact

    time = save_before_impact(run, impact, lead, out)
    print(f"Saved the state at {time:g} s. To go on from it: {own_command()} run {out} --set ...")


@app.command()
def learn(
    runs: Annotated[list[Path], typer.Argument(help="Folders of runs, or of folders of runs.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .json file to write.")],
) -> None:
    """Learn a stable motion generator for the way to the first impact, from successful runs."""
    from tandem_bringup.recorded_runs import learn_approach

    count = learn_approach(runs, out)
    print(f"Learned from {count} runs. To use it: --set arm_controller.approach={out}")


@app.command()
def monitor(
    log: Annotated[Path, typer.Argument(help="A run's folder, or a CSV file of an arm's joints.")],
    scenario: Annotated[
        str | None, typer.Option(metavar="NAME", help="The scenario that has the arm.")
    ] = None,
    arm: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: all of a run's.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find the impacts in a recorded log of encoders and torques."""
    from tandem_bringup.recorded_runs import monitor_log

    impacts = monitor_log(log, scenario, arm)
    lines = [
        f"{it['time_s']:12.4f} s  {it['arm']}  {'expected' if it['expected'] else 'UNEXPECTED'}"
        for it in impacts
    ]
    print(json.dumps(impacts, indent=2) if as_json else "\n".join(lines) or "No impact.")
