"""The world's states over time: the last ones of a live run, or all of a recording."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, takewhile
from typing import NamedTuple, Protocol

import numpy as np

from tandem_core.frames import Array
from tandem_evaluation import layout
from tandem_evaluation.recording import Recording, States

# Ten minutes at the usual tick.
LIVE_TICKS = 30_000
LIVE_CONTACTS = 1000
# A longer series is thinned evenly.
MOST_POINTS = 4000


class Contact(NamedTuple):
    time: float
    a: str
    b: str
    place: Sequence[float]


class History(Protocol):
    @property
    def end(self) -> float:
        """The time of the last state."""

    def last_states(self, time: float) -> States | None:
        """The state at `time` and, if it has the same names, the one before it."""

    def blocks(self, since: float) -> Iterator[States]: ...

    def joints(self, arm: str, since: float) -> Array:
        """Rows of time, positions, velocities and efforts."""

    def contacts(self, start: float, end: float) -> list[Contact]: ...


class _State(NamedTuple):
    tick: int
    time: float
    names: list[str]
    poses: bytes


class LiveHistory:
    def __init__(self) -> None:
        self._states: deque[_State] = deque(maxlen=LIVE_TICKS)
        self._joints: dict[str, deque[Sequence[float]]] = defaultdict(
            lambda: deque(maxlen=LIVE_TICKS)
        )
        self._contacts: deque[Contact] = deque(maxlen=LIVE_CONTACTS)

    def add_state(self, tick: int, time: float, names: list[str], poses: bytes) -> None:
        if self._states and names == self._states[-1].names:
            names = self._states[-1].names
        self._states.append(_State(tick, time, names, poses))

    def add_joints(self, arm: str, time: float, values: Sequence[float]) -> None:
        self._joints[arm].append(np.array([time, *values]))  # type: ignore[arg-type]

    def add_contact(self, time: float, a: str, b: str, place: Sequence[float]) -> None:
        self._contacts.append(Contact(time, a, b, place))

    @property
    def end(self) -> float:
        return self._states[-1].time if self._states else 0.0

    def last_states(self, time: float) -> States | None:
        blocks = list(_blocks(list(islice(reversed(self._states), 2))[::-1]))
        return blocks[-1] if blocks else None

    def blocks(self, since: float) -> Iterator[States]:
        newer = list(takewhile(lambda state: state.time >= since, reversed(self._states)))
        return _blocks(newer[:: _stride(len(newer))][::-1])

    def joints(self, arm: str, since: float) -> Array:
        newer = list(takewhile(lambda row: row[0] >= since, reversed(self._joints[arm])))
        return np.array(newer[:: _stride(len(newer))][::-1])

    def contacts(self, start: float, end: float) -> list[Contact]:
        return list(takewhile(lambda it: it.time >= start, reversed(self._contacts)))[::-1]


class RecordedHistory:
    def __init__(self, recording: Recording) -> None:
        self._recording, self._names = recording, recording.collision_names()
        self._contacts = np.concatenate([np.empty(0, layout.CONTACT), *recording.contacts()])

    @property
    def end(self) -> float:
        return self._recording.sim_seconds

    def last_states(self, time: float) -> States | None:
        return self._recording.state_at(time, earlier=1) if len(self._recording.times) else None

    def blocks(self, since: float) -> Iterator[States]:
        stride = _stride(len(self._recording.times))
        for block in self._recording.blocks():
            kept = slice(-block.start % stride, None, stride)
            if len(times := block.times[kept]):
                yield replace(block, ticks=block.ticks[kept], times=times, poses=block.poses[kept])

    def joints(self, arm: str, since: float) -> Array:
        times = self._recording.joint_times(arm)
        values = [rows.reshape(len(rows), -1) for _, rows in self._recording.joint_states(arm)]
        rows = np.column_stack([times, np.concatenate(values)]) if values else np.empty((0, 1))
        return rows[:: _stride(len(rows))]

    def contacts(self, start: float, end: float) -> list[Contact]:
        first, last = np.searchsorted(self._contacts["time"], (start, end + 1e-7))
        return [
            Contact(time, self._names[a], self._names[b], place.tolist())
            for time, a, b, place in self._contacts[first:last][-LIVE_CONTACTS:].tolist()
        ]


def _stride(count: int) -> int:
    return max(math.ceil(count / MOST_POINTS), 1)


def _blocks(states: list[_State]) -> Iterator[States]:
    for names, group in groupby(states, key=lambda state: state.names):
        ticks, times, _, poses = zip(*group, strict=True)
        rows = np.frombuffer(b"".join(poses)).reshape(len(ticks), len(names), 7)
        yield States(0, np.array(ticks), np.array(times), names, rows)
