"""A run's recording and result, from Python. docs/results.md describes this module."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array, matrix_of, pose_row_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import load_scenario
from tandem_core.scenario.scatter import scattered
from tandem_evaluation import layout
from tandem_evaluation.recording import Recording, recording_in
from tandem_evaluation.records import TABLES, ObjectChange, Placement
from tandem_evaluation.verdict import Details, Metrics
from tandem_geometry.solids import fixed_carrier

__all__ = ["Contacts", "FinishedRun", "InputError", "Joints", "Run", "open_run"]


@dataclass(frozen=True)
class Joints:
    """An arm's joints. Positions, velocities and efforts have the shape (times, names)."""

    names: list[str]
    times: Array
    positions: Array
    velocities: Array
    efforts: Array


@dataclass(frozen=True)
class Contacts:
    """A row for each tick of each contact. `first` and `second` are texts, as `model/link`."""

    times: Array
    first: Array
    second: Array
    positions: Array


@dataclass(frozen=True)
class Run:
    """The ground truth in the recording at `path`. It is read on demand, and nothing stays open."""

    path: Path
    scenario: Scenario = field(repr=False)

    @cached_property
    def times(self) -> Array:
        """Simulated seconds, one for each tick."""
        with Recording(self.path) as recording:
            times = recording.times.copy()
        times.flags.writeable = False
        return times

    @property
    def names(self) -> list[str]:
        """All that moves: robots, loose objects, `arm/link` and `person/segment`."""
        with Recording(self.path) as recording:
            return recording.names()

    @property
    def people(self) -> list[str]:
        return list(self.scenario.people_present())

    def poses(self, name: str) -> Array:
        """Rows of x, y, z, qx, qy, qz, qw in the world, one a tick; NaN while it is not there.

        `name` is one of `names`, a fixed object, or a person, who stands for their pelvis.
        """
        with Recording(self.path) as recording:
            poses = np.full((len(recording.times), 7), np.nan)
            if not len(poses):
                return poses
            moving = recording.root_of(name) if name in recording.people else name
            if moving not in recording.names():
                return self._fixed_poses(recording, name, poses)
            for block in (it for it in recording.blocks() if moving in it.names):
                rows = slice(block.start, block.start + len(block.ticks))
                poses[rows] = block.poses[:, block.names.index(moving)]
            return poses

    def _fixed_poses(self, recording: Recording, name: str, poses: Array) -> Array:
        world, placements = scattered(self.scenario).world, recording.table(Placement)
        fixed = {it: fixed_carrier(world, it) for it in world.objects}
        carriers = {it.name: (it.name, np.eye(4)) for it in placements}
        carriers |= {it: (top, offset) for it, (top, offset) in fixed.items() if top is not None}
        if name in world.objects and world.objects[name].arrives and name not in carriers:
            return poses
        if name not in carriers:
            known = {*carriers, *recording.names(), *recording.people}
            raise InputError(f"the run has no pose of '{name}'; {suggestion(name, known)}")
        carrier, offset = carriers[name]
        changes = [(it.time, matrix_of(it.row())) for it in placements if it.name == carrier]
        if start := world.objects.get(carrier):
            changes.append((start.arrives or 0.0, start.pose.matrix()))
        gone = [it for it in recording.table(ObjectChange) if it.name == carrier and not it.present]
        rows = [(time, pose_row_of(pose @ offset)) for time, pose in changes]
        rows += [(it.time, np.full(7, np.nan)) for it in gone]
        for time, row in sorted(rows, key=lambda change: change[0]):
            poses[recording.times >= time - 1e-7] = row
        return poses

    def twists(self, robot: str) -> Array:
        """A robot's linear, then angular velocity in the world, of shape (ticks, 6)."""
        _require("robot", robot, self.scenario.robots)
        with Recording(self.path) as recording:
            return recording.twists(robot, 0, len(recording.times))

    def joints(self, arm: str) -> Joints:
        _require("arm", arm, self.scenario.arms)
        with Recording(self.path) as recording:
            names, times = recording.joint_names(arm), recording.joint_times(arm)
            blocks = [block for _, block in recording.joint_states(arm)]
        values = np.concatenate([np.empty((0, 3, len(names))), *blocks])
        return Joints(names, times, values[:, 0], values[:, 1], values[:, 2])

    def contacts(self) -> Contacts:
        with Recording(self.path) as recording:
            names = np.array(recording.collision_names(), dtype=str)
            rows = np.concatenate([np.empty(0, layout.CONTACT), *recording.contacts()])
        return Contacts(rows["time"], names[rows["a"]], names[rows["b"]], rows["position"])

    def table(self, name: str) -> list[dict[str, Any]]:
        """The rows of one of the recording's tables of events, such as `speech`."""
        kinds = {table: kind for kind, table in TABLES.items()}
        _require("table", name, kinds)
        with Recording(self.path) as recording:
            return [asdict(row) for row in recording.table(kinds[name])]


@dataclass(frozen=True)
class FinishedRun(Run):
    """With the fields of result.json."""

    success: bool
    reason: str
    sim_seconds: float
    wall_seconds: float
    trace_sha256: str
    metrics: Metrics
    details: Details

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def seed(self) -> int:
        return self.scenario.seed


def open_run(folder: Path | str) -> FinishedRun:
    """A run that was killed before it had a result is scored now. Nothing is written."""
    path = recording_in(Path(folder).expanduser()).absolute()
    scenario = load_scenario(path.with_name("scenario.yaml"))
    stored = path.with_name("result.json")
    try:
        result = json.loads(stored.read_bytes()) if stored.exists() else _scored(path, scenario)
        verdict = result["success"], result["reason"]
        course = result["sim_seconds"], result["wall_seconds"], result["trace_sha256"]
        return FinishedRun(path, scenario, *verdict, *course, result["metrics"], result["details"])
    except (ValueError, KeyError, TypeError):
        raise InputError("is not the result of a run", stored) from None


def _scored(path: Path, scenario: Scenario) -> dict[str, Any]:
    # Scoring hands a Run to the scenario's own metrics, so it imports this module.
    from tandem_evaluation.results import result_of
    from tandem_evaluation.scoring import score

    with Recording(path) as recording:
        return asdict(result_of(recording, scenario, score(recording, scenario).verdict))


def _require(kind: str, name: str, known: dict[str, Any]) -> None:
    if name not in known:
        raise InputError(f"the run has no {kind} '{name}'; {suggestion(name, known)}")
