"""Scores every recorded frame in which a person has an action under way."""

import numpy as np

from tandem_core.frames import Array
from tandem_evaluation.ergonomics.bands import METHODS
from tandem_evaluation.ergonomics.posture import posture_from
from tandem_evaluation.ergonomics.strain import FRAME, Strain, Worst
from tandem_evaluation.ergonomics.work import SCORED, Work, segments_in
from tandem_evaluation.recording import Recording, States
from tandem_evaluation.records import ActionEvent

# Seconds between the places that a walk is measured by: about a step, so that sway cancels.
_STEP = 0.5


def assess(recording: Recording) -> list[Strain]:
    """For each person who had a task."""
    workers = {event.person for event in recording.table(ActionEvent)}
    sheets = [_Sheet(recording, person) for person in recording.people if person in workers]
    for block in recording.blocks() if sheets else ():
        for sheet in sheets:
            sheet.add(block)
    return [strain for sheet in sheets if (strain := sheet.strain())]


class _Sheet:
    """Collects one person's scores, a block of states at a time."""

    def __init__(self, recording: Recording, person: str) -> None:
        self._person, self._tick = person, recording.tick_seconds
        self._work = Work(recording.table, person)
        self._frames: list[Array] = []
        # Rows of x, y, time, and whether the person walks.
        self._places: list[Array] = []
        self._worst: Worst | None = None

    def add(self, block: States) -> None:
        activity = self._work.activities.at(block.times, "activity", "standing")
        # The frame in which a task ends still belongs to it.
        ended = [
            self._work.actions.at(block.times - lag, "ends_task", True) for lag in (0, self._tick)
        ]
        at_work = ~(ended[0] & ended[1]) & np.isin(activity, SCORED)
        rows = {name: it[at_work] for name, it in segments_in(block, self._person).items()}
        if at_work.any() and rows:
            times, activity = block.times[at_work], activity[at_work]
            self._frames.append(self._scored(times, activity, rows))
            marks = block.ticks[at_work] % max(round(_STEP / self._tick), 1) == 0
            marks[[0, -1]] = True
            places = np.column_stack([rows["pelvis"][:, :2], times, activity == "walking"])
            self._places.append(places[marks])

    def strain(self) -> Strain | None:
        if self._worst is None:
            return None
        places = np.concatenate(self._places)
        steps = np.diff(places, axis=0)
        counts = (places[1:, 3] + places[:-1, 3] > 0) & (steps[:, 2] < 2 * _STEP)
        walked = float(np.hypot(steps[:, 0], steps[:, 1])[counts].sum())
        return Strain(self._person, np.concatenate(self._frames), self._tick, walked, self._worst)

    def _scored(self, times: Array, activity: Array, rows: dict[str, Array]) -> Array:
        posture, exertion = posture_from(rows), self._work.exertion(times, activity)
        frames, (left, right) = np.zeros(len(times), FRAME), posture.arms
        frames["time_s"] = times
        frames["far_from_data"] = self._work.efforts.at(times, "far_from_data", False)
        frames["shoulder_elevation_deg"] = np.maximum(left.elevation, right.elevation)
        frames["hands_above_shoulder"] = left.above_shoulder | right.above_shoulder
        for side, name in enumerate(("left", "right")):
            sheets = {method.key: method.steps(posture, exertion, side) for method in METHODS}
            for key, steps in sheets.items():
                frames[key] = np.maximum(frames[key], steps["score"])
            self._keep_worst(frames, sheets, name)
        return frames

    def _keep_worst(self, frames: Array, sheets: dict[str, dict[str, Array]], side: str) -> None:
        """By RULA, then REBA, then the sum of RULA's steps, then the higher arm."""
        ranks = [steps["score"] for steps in sheets.values()]
        ranks += [np.sum(list(sheets["rula"].values()), axis=0), frames["shoulder_elevation_deg"]]
        at = int(np.lexsort(ranks[::-1])[-1])
        rank, time = tuple(int(each[at]) for each in ranks), frames["time_s"][at]
        if self._worst is None or rank > self._worst.rank:
            filled = {
                key: {step: int(values[at]) for step, values in steps.items()}
                for key, steps in sheets.items()
            }
            action, unlike = self._work.actions.at(time, "action", ""), frames["far_from_data"][at]
            self._worst = Worst(rank, float(time), str(action), side, bool(unlike), filled)
