"""What a person does and holds at any time, as RULA and REBA need to know it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tandem_core.frames import Array
from tandem_evaluation.ergonomics.posture import Exertion
from tandem_evaluation.recording import States
from tandem_evaluation.records import ActionEvent, Activity, Effort

# Seconds in one working posture from which it counts as static.
_STATIC = 60.0
_SEATED = ("sitting", "sitting_down", "standing_up")
SCORED = ("standing", "walking", "working", *_SEATED)


class History:
    """One person's rows of a table of changes, as they stand at any time."""

    def __init__(self, rows: Sequence[Any], person: str) -> None:
        self._rows = [row for row in rows if row.person == person]
        self._times = np.array([row.time for row in self._rows])

    def at(self, times: Array, column: str, before: Any) -> Array:
        values = np.array([before, *(getattr(row, column) for row in self._rows)])
        return np.asarray(values[np.searchsorted(self._times, times + 1e-7)])


class Work:
    """`table` gives the records of a kind."""

    def __init__(self, table: Callable[[Any], Sequence[Any]], person: str) -> None:
        self.actions = History(table(ActionEvent), person)
        self.activities = History(table(Activity), person)
        self.efforts = History(table(Effort), person)

    def exertion(self, times: Array, activity: Array) -> Exertion:
        working, efforts = activity == "working", self.efforts
        began = [history.at(times, "time", 0.0) for history in (self.actions, self.activities)]
        return Exertion(
            (efforts.at(times, "left_kg", 0.0), efforts.at(times, "right_kg", 0.0)),
            repeated=working & np.char.startswith(self.actions.at(times, "action", ""), "fasten"),
            static=working & (times - np.maximum(*began) > _STATIC),
            seated=np.isin(activity, _SEATED),
        )


def segments_in(block: States, person: str) -> dict[str, Array]:
    """The pose rows (ticks, 7) of each segment."""
    return {
        name.partition("/")[2]: block.poses[:, column]
        for column, name in enumerate(block.names)
        if name.startswith(f"{person}/")
    }
