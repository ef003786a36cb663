"""Turns the assembly's messages into records."""

from collections.abc import Iterator

import numpy as np

from tandem_evaluation import records
from tandem_interfaces.msg import AssemblyState
from tandem_ros.convert import seconds


class AssemblyListener:
    """Of the poses, only changes are kept."""

    def __init__(self) -> None:
        self.is_done = False
        self._last: dict[str, tuple[str, list[float]]] = {}

    def records_of(self, state: AssemblyState) -> Iterator[records.Record]:
        time, rows = seconds(state.header.stamp), np.reshape(state.poses, (-1, 7)).tolist()
        for name, status, row in zip(state.names, state.statuses, rows, strict=False):
            if self._last.get(name) != (status, row):
                self._last[name] = status, row
                yield records.PartPose(time, name, status, *row)
        for event in state.events:
            self.is_done |= event.kind == "done"
            yield records.AssemblyEvent(event.time, event.kind, event.part, event.text, event.value)
        loops = state.contact_updates, state.force_ticks, state.longest_update
        yield records.AssemblyTick(time, state.force_max, state.depth_max, *loops)
