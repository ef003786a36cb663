"""Scores every recorded frame in which a person has an action under way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tandem_core.frames import Array
from tandem_evaluation.ergonomics.bands import METHODS, Band
from tandem_evaluation.ergonomics.posture import Exertion, posture_from
from tandem_evaluation.recording import Recording, States
from tandem_evaluation.records import ActionEvent, Activity, Effort
from tandem_evaluation.verdict import Metrics

# Seconds in one working posture from which it counts as static.
_STATIC = 60.0
# Seconds between the places that a walk is measured by: about a step, so that sway cancels.
_STEP = 0.5
_SEATED = ("sitting", "sitting_down", "standing_up")
_SCORED = ("standing", "walking", "working", *_SEATED)
_FLAGS = ("hands_above_shoulder", "far_from_data")
FRAME = np.dtype(
    [("time_s", "f8"), ("rula", "i1"), ("reba", "i1")]
    + [("shoulder_elevation_deg", "f4"), *((flag, "?") for flag in _FLAGS)]
)


@dataclass(frozen=True)
class Worst:
    """The frame with the highest scores. `steps` are each method's, for the worse side."""

    rank: tuple[int, ...]
    time: float
    action: str
    side: str
    far_from_data: bool
    steps: dict[str, dict[str, int]]


@dataclass(frozen=True)
class Strain:
    """One person's work. `frames` has rows of `FRAME`, which are `tick` seconds each."""

    person: str
    frames: Array
    tick: float
    walked: float
    worst: Worst

    def seconds_in(self, method: str, band: Band) -> float:
        scores = self.frames[method]
        return self.tick * int(((scores >= band.low) & (scores <= band.high)).sum())

    def seconds_with(self, flag: str) -> float:
        return self.tick * int(self.frames[flag].sum())


class _History:
    """One person's rows of a table of changes, as they stand at any time."""

    def __init__(self, rows: Sequence[Any], person: str) -> None:
        self._rows = [row for row in rows if row.person == person]
        self._times = np.array([row.time for row in self._rows])

    def at(self, times: Array, column: str, before: Any) -> Array:
        values = np.array([before, *(getattr(row, column) for row in self._rows)])
        return np.asarray(values[np.searchsorted(self._times, times + 1e-7)])


def assess(recording: Recording) -> list[Strain]:
    """For each person who had a task."""
    tables = [recording.table(kind) for kind in (ActionEvent, Activity, Effort)]  # type: ignore[type-var]
    workers = [name for name in recording.people if any(row.person == name for row in tables[0])]
    sheets = [_Sheet(name, *(_History(rows, name) for rows in tables)) for name in workers]
    for block in recording.blocks() if sheets else ():
        for sheet in sheets:
            sheet.add(block, recording.tick_seconds)
    return [strain for sheet in sheets if (strain := sheet.strain(recording.tick_seconds))]


class _Sheet:
    """Collects one person's scores, a block of states at a time."""

    def __init__(
        self, person: str, actions: _History, activities: _History, efforts: _History
    ) -> None:
        self._person, self._actions, self._activities, self._efforts = (
            person,
            actions,
            activities,
            efforts,
        )
        self._frames: list[Array] = []
        self._places: list[Array] = []
        self._worst: Worst | None = None

    def add(self, block: States, tick: float) -> None:
        activity = self._activities.at(block.times, "activity", "standing")
        at_work = ~self._actions.at(block.times, "ends_task", True) & np.isin(activity, _SCORED)
        prefix = f"{self._person}/"
        columns = {
            n.removeprefix(prefix): c for c, n in enumerate(block.names) if n.startswith(prefix)
        }
        if not (at_work.any() and columns):
            return
        times, activity = block.times[at_work], activity[at_work]
        rows = {segment: block.poses[at_work, column] for segment, column in columns.items()}
        posture, action = posture_from(rows), self._actions.at(times, "action", "")
        working = activity == "working"
        since = np.maximum(
            self._actions.at(times, "time", 0.0), self._activities.at(times, "time", 0.0)
        )
        exertion = Exertion(
            (self._efforts.at(times, "left_kg", 0.0), self._efforts.at(times, "right_kg", 0.0)),
            repeated=working & np.char.startswith(action, "fasten"),
            static=working & (times - since > _STATIC),
            seated=np.isin(activity, _SEATED),
        )
        frames = np.zeros(len(times), FRAME)
        frames["time_s"], frames["far_from_data"] = (
            times,
            self._efforts.at(times, "far_from_data", False),
        )
        frames["shoulder_elevation_deg"] = np.maximum(*(arm.elevation for arm in posture.arms))
        frames["hands_above_shoulder"] = (
            posture.arms[0].above_shoulder | posture.arms[1].above_shoulder
        )
        for side, name in enumerate(("left", "right")):
            steps = {method.key: method.steps(posture, exertion, side) for method in METHODS}
            for key, own in steps.items():
                frames[key] = np.maximum(frames[key], own["score"])
            ranks = [own["score"] for own in steps.values()] + [
                np.sum(list(steps["rula"].values()), axis=0),
                frames["shoulder_elevation_deg"],
            ]
            at = int(np.lexsort(ranks[::-1])[-1])
            rank = tuple(int(each[at]) for each in ranks)
            if self._worst is None or rank > self._worst.rank:
                filled = {
                    key: {step: int(values[at]) for step, values in own.items()}
                    for key, own in steps.items()
                }
                self._worst = Worst(
                    rank,
                    float(times[at]),
                    str(action[at]),
                    name,
                    bool(frames["far_from_data"][at]),
                    filled,
                )
        self._frames.append(frames)
        marks = block.ticks[at_work] % max(round(_STEP / tick), 1) == 0
        self._places.append(
            np.column_stack([rows["pelvis"][:, :2], times, activity == "walking"])[marks]
        )

    def strain(self, tick: float) -> Strain | None:
        if self._worst is None:
            return None
        places = np.concatenate(self._places)
        steps = np.diff(places, axis=0)
        counts = (places[1:, 3] + places[:-1, 3] > 0) & (steps[:, 2] < 2 * _STEP)
        walked = float(np.hypot(steps[:, 0], steps[:, 1])[counts].sum())
        return Strain(self._person, np.concatenate(self._frames), tick, walked, self._worst)


def strain_metrics(strains: list[Strain]) -> Metrics:
    """Over all workers: the highest of a score, and the sum of a time or a distance."""
    if not strains:
        return {}
    frames = np.concatenate([strain.frames for strain in strains])
    metrics: Metrics = {}
    for method in METHODS:
        metrics[f"{method.key}_max"] = int(frames[method.key].max())
        metrics[f"{method.key}_mean"] = float(frames[method.key].mean())
        for band in method.bands:
            seconds = sum(strain.seconds_in(method.key, band) for strain in strains)
            metrics[f"{method.key}_{band.label.replace(' ', '_')}_s"] = seconds
    metrics |= {
        f"{flag}_s": sum(strain.seconds_with(flag) for strain in strains) for flag in _FLAGS
    }
    metrics["shoulder_elevation_max_deg"] = float(frames["shoulder_elevation_deg"].max())
    metrics["distance_walked_m"] = sum(strain.walked for strain in strains)
    return metrics


def as_csv(strains: list[Strain]) -> str:
    """A line for each frame. People's names hold only letters, digits and underscores."""
    lines = [
        f"{strain.person},{time:.3f},{rula},{reba},{elevation:.1f},{above:d},{far:d}\n"
        for strain in strains
        for time, rula, reba, elevation, above, far in strain.frames.tolist()
    ]
    return ",".join(["person", *(FRAME.names or ())]) + "\n" + "".join(lines)
