"""A run's records, as they stand at any time."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from tandem_evaluation import records
from tandem_evaluation.recording import Recording, RecordT
from tandem_evaluation.records import Record

# What a record of each kind is about. A later one about the same thing takes its place.
_SUBJECTS: dict[type, Callable[[Any], Any]] = {
    records.Activity: attrgetter("person"),
    records.TreeNode: attrgetter("agent", "tree", "node"),
    records.TreeStatus: attrgetter("agent", "tree", "node"),
    records.Placement: attrgetter("name"),
    records.ObjectChange: attrgetter("name"),
    records.ZoneChange: attrgetter("name"),
    records.PartPose: attrgetter("part"),
    records.ProcessEvent: attrgetter("task"),
}
_TIME = attrgetter("time")
_SAME_TIME = 1e-7
# Rows that a live run keeps of each table.
LIVE_ROWS = 20_000


class Ledger:
    """Unless it is `whole`, it forgets old rows, and knows each subject only as it is now."""

    def __init__(self, whole: bool) -> None:
        self._is_whole = whole
        self._tables: dict[type, list[Any]] = defaultdict(list)
        self._subjects: dict[type, dict[Any, list[Any]]] = defaultdict(dict)
        self.pictures: dict[Record, bytes] = {}

    @staticmethod
    def of(recording: Recording) -> "Ledger":
        ledger = Ledger(whole=True)
        for kind in records.TABLES:
            rows = list(enumerate(recording.table(kind)))
            for row, record in sorted(rows, key=lambda it: it[1].time):
                ledger.add(record, recording.picture(kind, row) if kind is records.Alert else b"")
        return ledger

    def add(self, record: Record, picture: bytes = b"") -> None:
        kind = type(record)
        (table := self._tables[kind]).append(record)
        if not self._is_whole and len(table) > 2 * LIVE_ROWS:
            del table[:LIVE_ROWS]
        if kind in _SUBJECTS:
            rows = self._subjects[kind].setdefault(_SUBJECTS[kind](record), [])
            rows[len(rows) if self._is_whole else 0 :] = [record]
        if picture and kind is records.Alert:
            self.pictures[record] = picture

    def table(self, kind: type[RecordT]) -> list[RecordT]:
        return self._tables[kind]

    def current(self, kind: type[RecordT], time: float) -> dict[Any, RecordT]:
        """The newest about each subject."""
        ends = ((key, rows, self._end(rows, time)) for key, rows in self._subjects[kind].items())
        return {key: rows[end - 1] for key, rows, end in ends if end}

    def recent(self, kind: type[RecordT], time: float, count: int) -> list[RecordT]:
        end = self._end(rows := self._tables[kind], time)
        return rows[max(end - count, 0) : end]

    def _end(self, rows: list[Any], time: float) -> int:
        return bisect_right(rows, time + _SAME_TIME, key=_TIME) if self._is_whole else len(rows)
