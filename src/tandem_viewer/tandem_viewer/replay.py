"""A recorded run, which is shown at any time without being simulated."""

import json
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from tandem_core.errors import InputError
from tandem_core.scenario.loader import load_scenario
from tandem_evaluation.recording import Recording, recording_in
from tandem_evaluation.scoring import score
from tandem_viewer.frames import Frames
from tandem_viewer.highlights import highlights
from tandem_viewer.history import RecordedHistory
from tandem_viewer.ledger import Ledger
from tandem_viewer.meshes import Meshes
from tandem_viewer.pictures import map_picture
from tandem_viewer.scenery import Json, numbers

TRAIL_PERIOD, MOST_TRAIL_POINTS = 0.2, 20_000


def as_typed(path: Path) -> str:
    """From the working directory, if it lies below that."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def verdict_in(folder: Path) -> Json | None:
    """None for a run that was killed before it had a result."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        result = json.loads((folder / "result.json").read_text(encoding="utf-8"))
        return {key: result[key] for key in ("success", "reason", "metrics")}
    return None


class Replay:
    def __init__(self, folder: Path, meshes: Meshes) -> None:
        self.folder = folder = recording_in(folder).parent
        with ExitStack() as stack:
            recording = stack.enter_context(Recording(folder / "run.h5"))
            if not len(recording.times):
                raise InputError("holds no tick; the run ended before it began", recording.path)
            scenario = load_scenario(folder / "scenario.yaml")
            history = RecordedHistory(recording)
            self.frames = Frames(scenario, history, Ledger.of(recording), meshes)
            # Watching somebody's run must not execute their code.
            scored = score(recording, scenario.with_only_metrics(()))
            stride = max(
                round(TRAIL_PERIOD / recording.tick_seconds),
                len(recording.times) // MOST_TRAIL_POINTS,
                1,
            )
            maps = {name: grid for name in scenario.robots if (grid := recording.map(name))}
            self._whole = {
                "status": {"mode": "replay", "folder": as_typed(folder), "end": history.end}
                | {"verdict": verdict_in(folder)},
                "events": list(map(asdict, highlights(recording, scored))),
                "map": {name: map_picture(grid) for name, grid in maps.items()},
                "trails": {
                    name: numbers(np.column_stack([recording.times, path])[::stride], 3)
                    for name, path in (scored.tracks.robots | scored.tracks.people).items()
                },
            }
            self.close = stack.pop_all().close

    def frame(self, time: float, layers: list[str], agent: str | None) -> Json:
        return self.frames.at(time, layers, agent, is_exact=True) | self._whole
