"""Where each part of an assembly was at any time."""

from collections.abc import Mapping

import numpy as np

from tandem_core.frames import Array, matrix_of
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import PartPose
from tandem_geometry.cad.layout import Item


class History:
    """`changes` has each part's records, and `times` their times."""

    def __init__(self, recording: Recording, items: Mapping[str, Item]) -> None:
        self.items = items
        self.changes: dict[str, list[PartPose]] = {name: [] for name in items}
        for change in recording.table(PartPose):
            self.changes.get(change.part, []).append(change)
        self.times = {name: np.array([it.time for it in own]) for name, own in self.changes.items()}

    def pose(self, name: str, time: float) -> Array:
        count = int(np.searchsorted(self.times[name], time + 1e-9))
        return matrix_of(self.changes[name][count - 1].row()) if count else self.items[name].start

    def distance(self, name: str, time: float) -> float | None:
        """Of its tip from the nearest of its targets."""
        item = self.items[name]
        if item.into is None or not item.seats:
            return None
        return item.off_target(self.pose(name, time), self.pose(item.into, time))[1]
