"""The identify command: from recorded tosses to a model file."""

import json
import multiprocessing
import os
import signal
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from tandem_bringup.progress import StatusLine, say
from tandem_core import VERSION
from tandem_core.errors import InputError, RunError, suggestion
from tandem_core.failures import unwritable
from tandem_core.frames import matrix_of
from tandem_core.materials import FLOOR
from tandem_core.parent_death import end_with_parent
from tandem_core.scenario.catalogue import built_in_models, expanded
from tandem_core.scenario.saving import model_text
from tandem_core.scenario.values import Pose
from tandem_core.scenario.world import Part, Velocity
from tandem_core.whole_file import write_text
from tandem_geometry.scenario_checks import load_checked_model
from tandem_geometry.solids import part_solids
from tandem_sim.replaying import replay
from tandem_studies.identification.candidate import PARAMETERS, fitted_part, outline_of
from tandem_studies.identification.comparison import Problem, steps_in
from tandem_studies.identification.fit import fit
from tandem_studies.identification.flight import tracker_of
from tandem_studies.identification.report import render_report
from tandem_studies.identification.tosses import Toss, read_tosses

FORMAT_VERSION = 1
FILES = ("model.yaml", "scenario.yaml", "result.json", "report.html")
DROP_SPEED = 1.5  # metres per second at which a soft contact's restitution is measured
MOST_WORKERS = 12
ROOM = 256 * 1024  # bytes that must be free before a fit begins


@dataclass(frozen=True)
class Request:
    recordings: Path
    out: Path
    validate: Path | None
    engine: str
    model: str
    name: str | None
    rate: float
    effort: float


def identify(request: Request) -> dict[str, Any]:
    """Writes the files, and returns the content of result.json."""
    engine, out = request.engine, expanded(request.out)
    if engine not in PARAMETERS:
        raise InputError(f"there is no engine {engine[:80]!r}; {suggestion(engine, PARAMETERS)}")
    stated = _stated_part(request.model)
    fitted, held_out = _split(request)
    problem = Problem(engine, stated, replay, tracker_of(fitted, outline_of(stated)))
    _check_size(problem, fitted, request.recordings)
    _claim(out)
    say(f"fitting to {len(fitted)} tosses on {engine}; {len(held_out)} are kept for validation")
    values = _fit(problem, fitted, request.effort)
    on_fitted = problem.compare(fitted, values)
    on_others = problem.compare(held_out, values) if held_out else None
    step = fitted[0].period / steps_in(fitted[0].period)
    part = fitted_part(stated, values)
    part = _with_restitution(part, step) if engine == "mujoco" else part
    result = {
        "format_version": FORMAT_VERSION,
        "recordings": os.fsencode(request.recordings.resolve().name).decode(errors="replace"),
        "engine": engine,
        "step_s": step,
        "width_m": problem.width,
        "velocity_lag_s": problem.tracker.lag * fitted[0].period,
        "spin_share": problem.tracker.spin_share,
        "parameters": values,
        "at_limits": [
            it.name for it in PARAMETERS[engine] if not it.at(0.01) < values[it.name] < it.at(0.99)
        ],
        "fit": on_fitted.summary(),
        "validation": on_others and on_others.summary(),
    }
    note = f"Fitted by `tandem identify` on {engine}, with steps of {step:.6g} s."
    texts = (
        model_text(part, f">={VERSION}", note),
        _scenario_text(problem, fitted[0], values["length_scale"], step),
        json.dumps(result, indent=2) + "\n",
        render_report(result, on_others or on_fitted),
    )
    _write(out, dict(zip(FILES, texts, strict=True)))
    return result


def _write(out: Path, texts: dict[str, str]) -> None:
    """A fit takes minutes, so a full disk must not cost its model."""
    for number, (name, text) in enumerate(texts.items()):
        try:
            write_text(out / name, text)
        except OSError as error:
            kept = f"{', '.join(FILES[:number])} could" if number else f"it is:\n{text}"
            raise RunError(f"{unwritable(out / name, error)}; {kept}") from None


def _stated_part(model: str) -> Part:
    catalogue = built_in_models()
    path = catalogue.get(model) or expanded(model)
    if not (path.suffix or os.path.exists(path)):  # noqa: PTH110 - Path's raises for an overlong name
        raise InputError(f"there is no model {model[:80]!r}; {suggestion(model, catalogue)}")
    part = load_checked_model(path)[1]
    if not isinstance(part, Part) or part.mass is None:
        raise InputError("is no model of a loose object, with shapes and a mass", path)
    return part


def _split(request: Request) -> tuple[list[Toss], list[Toss]]:
    """Without other recordings to validate on, the odd tosses are."""
    tosses = read_tosses(expanded(request.recordings), request.rate, request.name)
    if request.validate is not None:
        return tosses, read_tosses(expanded(request.validate), request.rate, request.name)
    if len({it.number % 2 for it in tosses}) == 1:
        return tosses[::2], tosses[1::2]
    return [it for it in tosses if it.number % 2 == 0], [it for it in tosses if it.number % 2]


def _check_size(problem: Problem, tosses: Sequence[Toss], path: Path) -> None:
    """Wrong units, or another object, show in how near to the floor it comes."""
    lowest = [it.poses[np.argmin(it.poses[:, 2])] for it in tosses]
    bottoms = [
        min(it.bottom for it in part_solids(problem.stated, matrix_of(row))) for row in lowest
    ]
    if abs(gap := float(np.median(bottoms))) > 0.2 * problem.width:
        where = f"{abs(gap):.3g} m {'above' if gap > 0 else 'below'} the floor at z = 0"
        cause = f"the object's lowest point is typically {where}; lengths must be metres"
        raise InputError(f"{cause}, and --model must be the object that was recorded", path)


def _claim(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=out, buffering=0) as probe:
            os.posix_fallocate(probe.fileno(), 0, ROOM)
    except OSError as error:
        raise InputError(f"cannot write here: {error.strerror}", out) from None
    if present := [name for name in FILES if (out / name).exists()]:
        raise InputError(
            f"already holds {', '.join(present)}, which is never overwritten; choose another",
            out,
        )


def _fit(problem: Problem, tosses: Sequence[Toss], effort: float) -> dict[str, float]:
    workers, line = min(len(os.sched_getaffinity(0)), MOST_WORKERS), StatusLine()
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, _begin_worker, (os.getpid(),))
    try:
        return fit(
            problem,
            tosses,
            effort,
            lambda *it: list(pool.map(*it)),
            lambda it: line.update(lambda: it),
        )
    except BrokenProcessPool:
        cause = "it was killed, or the engine aborted on parameters with which it diverged"
        raise RunError(f"a process of the fit has died: {cause}; nothing was written") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _begin_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent(parent, signal.SIGKILL)


def _with_restitution(part: Part, step: float) -> Part:
    """For Gazebo: the rebound of a flat drop on the soft contact."""
    clear = 0.005 - min(solid.bottom for solid in part_solids(part, np.eye(4)))
    start = (
        1,
        round(0.1 / step),
        np.array([0, 0, clear, 0, 0, 0, 1.0]),
        np.array([0, 0, -DROP_SPEED, 0, 0, 0]),
    )
    speeds = np.diff(replay("mujoco", part, step, [start])[0][:, 2])
    restitution = round(float(np.clip(-speeds.max() / speeds.min(), 0, 1)), 3)
    floor = part.contacts[FLOOR].model_copy(update={"restitution": restitution})
    return part.model_copy(update={"contacts": part.contacts | {FLOOR: floor}})


def _scenario_text(problem: Problem, toss: Toss, scale: float, step: float) -> str:
    row, twist = problem.start_of(toss, scale)
    pose = {key: round(value, 6) for key, value in Pose.of(matrix_of(row))}
    velocity = dict(zip(Velocity.model_fields, twist.round(6).tolist(), strict=True))
    return f"""format_version: 1
description: The first recorded toss, with the fitted model.
duration: 10
physics: {{engine: {problem.engine}, step: {step!r}, tick: {steps_in(toss.period) * step!r}}}
early_exits: {{zero_velocity: {{}}}}
world:
  objects:
    object:
      model: model.yaml
      pose: {json.dumps(pose)}
      velocity: {json.dumps(velocity)}
"""
