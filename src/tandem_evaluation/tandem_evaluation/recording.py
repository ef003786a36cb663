"""Reads run.h5."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from pathlib import Path
from typing import Any, Self, TypeVar

import h5py
import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array, Pose2
from tandem_evaluation import layout, records
from tandem_evaluation.durable_file import is_being_written
from tandem_evaluation.records import Record
from tandem_geometry.occupancy_map import OccupancyMap

RecordT = TypeVar("RecordT", bound=Record)
_BLOCK_ROWS = 50_000
# nav2's map_server thresholds, for maps that hold occupancies in between.
_FREE_UP_TO, _OCCUPIED_FROM = 25, 65


@dataclass(frozen=True)
class States:
    """Consecutive ticks with the same names. `poses` has the shape (ticks, names, 7)."""

    start: int
    ticks: Array
    times: Array
    names: list[str]
    poses: Array


def hash_states(digest: Any, ticks: Array, names: Sequence[str], numbers: Array) -> None:
    """Adds to a trace. `numbers` has an entry for each tick."""
    cast = "".join(f"{name}\n" for name in names).encode()
    rows = np.ascontiguousarray(numbers, "<f8").reshape(len(ticks), numbers[:1].size).view(np.uint8)
    counts = ticks.astype("<u8")[:, None].view(np.uint8)
    casts = np.broadcast_to(np.frombuffer(cast, np.uint8), (len(ticks), len(cast)))
    digest.update(np.concatenate([counts, casts, rows], axis=1).tobytes())


def recording_in(folder: Path) -> Path:
    """The run.h5 of an ended run's folder, which the user may also name by that file."""
    path = folder if folder.name == "run.h5" else folder / "run.h5"
    if not path.is_file():
        cause = "holds no run.h5" if folder.is_dir() else "is no folder"
        raise InputError(f"{cause}; give the folder of a run", folder)
    if is_being_written(path):
        raise InputError("is still being recorded; wait for the run's end", path)
    return path


class Recording:
    """An open run.h5. World states are read in blocks, so a run of any length fits in memory."""

    def __init__(self, path: Path) -> None:
        try:
            self._file = h5py.File(path, "r", locking=False)
        except OSError:
            cause = "is not an HDF5 file, or is cut short" if path.exists() else "no such file"
            raise InputError(cause, path) from None
        self.path, attributes = path, dict(self._file.attrs)
        version = attributes.get("format_version", 1)
        if attributes.get("format") != layout.FORMAT or version > layout.FORMAT_VERSION:
            self._file.close()
            newer = f"has format version {version}, which needs a newer Tandem"
            is_ours = attributes.get("format") == layout.FORMAT
            raise InputError(newer if is_ours else "is not a Tandem recording", path)
        self.wall_seconds = float(attributes["wall_seconds"])
        self.end_reason = str(attributes["end_reason"])
        self.tick_seconds = float(attributes["tick_s"])
        self._index: Array = self._file["states/index"][:]
        self.times: Array = self._index["time"]
        self.robots: list[str] = list(self._file["robots"])
        self.people: list[str] = list(self._file["people"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def sim_seconds(self) -> float:
        return float(self.times[-1]) if len(self.times) else 0.0

    def blocks(self) -> Iterator[States]:
        """All world states, in order."""
        changes = np.flatnonzero(np.diff(self._index["cast"])) + 1
        bounds = [0, *changes.tolist(), len(self._index)] if len(self._index) else []
        for start, stop in pairwise(bounds):
            names = self._names(start)
            ticks_a_block = max(_BLOCK_ROWS // max(len(names), 1), 1)
            for first in range(start, stop, ticks_a_block):
                yield self._states(first, min(first + ticks_a_block, stop), names)

    def state_at(self, time: float, earlier: int = 0) -> States:
        """The state at `time`, or the last before it. There must be a state.

        Up to `earlier` states with the same names come before it.
        """
        number = int(self.numbers_at(np.array(time)))
        casts = self._index["cast"][max(number - earlier, 0) : number]
        first = number - int((casts == self._index["cast"][number]).sum())
        return self._states(first, number + 1, self._names(number))

    def numbers_at(self, times: Array) -> Array:
        """For each time, the number of the last state up to it (the first, if there is none)."""
        return np.asarray(np.maximum(np.searchsorted(self.times, times + 1e-7) - 1, 0))

    def names(self) -> list[str]:
        """Those of all states, each once."""
        casts = map(json.loads, self._file["states/casts"][:])
        return list(dict.fromkeys(name for cast in casts for name in cast))

    def _names(self, number: int) -> list[str]:
        return list(json.loads(self._file["states/casts"][self._index["cast"][number]]))

    def _states(self, start: int, stop: int, names: list[str]) -> States:
        index = self._index[start:stop]
        first = int(index["first_row"][0])
        rows = self._file["states/poses"][first : first + len(index) * len(names)]
        poses = rows.reshape(len(index), len(names), 7)
        return States(start, index["tick"], index["time"], names, poses)

    def trace_sha256(self) -> str:
        """Over each state in turn: its tick, names, poses and the robots' twists."""
        digest = hashlib.sha256()
        for block in self.blocks():
            count = len(block.ticks)
            twists = [self.twists(robot, block.start, count) for robot in sorted(self.robots)]
            numbers = np.hstack([block.poses.reshape(count, 7 * len(block.names)), *twists])
            hash_states(digest, block.ticks, block.names, numbers)
        return digest.hexdigest()

    def twists(self, robot: str, start: int, count: int) -> Array:
        """True linear and angular velocity in the world frame, of shape (count, 6)."""
        return np.asarray(self._file["robots"][robot]["twists"][start : start + count])

    def estimated_poses(self, robot: str) -> Array:
        """Rows of time, x, y and yaw."""
        return np.asarray(self._file["robots"][robot]["estimated_poses"][:])

    def joint_names(self, arm: str) -> list[str]:
        return list(self._file[f"arms/{arm}/joints"].asstr())

    def joint_states(self, arm: str) -> Iterator[tuple[list[str], Array]]:
        """The joints' names, and blocks of shape (ticks, 3, joints): position, velocity, effort."""
        names, rows = self.joint_names(arm), self._file[f"arms/{arm}/joint_states"]
        for start in range(0, len(rows), _BLOCK_ROWS):
            yield names, rows[start : start + _BLOCK_ROWS, 1:].reshape(-1, 3, len(names))

    def joint_times(self, arm: str) -> Array:
        return np.asarray(self._file[f"arms/{arm}/joint_states"][:, 0])

    def map(self, robot: str) -> OccupancyMap | None:
        """The last map that the robot published."""
        stored = self._file["robots"][robot].get("map")
        if stored is None:
            return None
        origin = Pose2(*stored.attrs["origin"].tolist())
        resolution = float(stored.attrs["resolution_m"])
        return OccupancyMap(stored[:], resolution, origin, _FREE_UP_TO, _OCCUPIED_FROM)

    def capsules(self, person: str) -> Array:
        """Rows of `layout.CAPSULE`."""
        return np.asarray(self._file["people"][person]["capsules"][:])

    def root_of(self, person: str) -> str:
        """The name in the world states of the person's pelvis."""
        return f"{person}/{self._file['people'][person].attrs['root_segment']}"

    def collision_names(self) -> list[str]:
        """What the columns `a` and `b` of `contacts` stand for."""
        return list(self._file["contacts/names"].asstr()[:])

    def contacts(self) -> Iterator[Array]:
        """Blocks of rows of `layout.CONTACT`."""
        events = self._file["contacts/events"]
        for start in range(0, len(events), _BLOCK_ROWS):
            yield events[start : start + _BLOCK_ROWS]

    def contact_normals(self) -> Array:
        """One for each contact, in a run with an arm controller."""
        return np.asarray(self._file["contacts/normals"][:])

    def table(self, kind: type[RecordT]) -> list[RecordT]:
        """The rows of one table, in the order in which they came."""
        if records.TABLES[kind] not in self._file:
            return []
        rows = self._file[records.TABLES[kind]][:]
        columns = [[_cell(cell) for cell in rows[column.name].tolist()] for column in fields(kind)]
        return [kind(*cells) for cells in zip(*columns, strict=True)]

    def picture(self, kind: type[Record], row: int) -> bytes:
        """The JPEG of a finding or an alert; empty if it came without."""
        stored = self._file.get(f"pictures/{records.TABLES[kind]}/{row}")
        return b"" if stored is None else bytes(stored[:])


def _cell(cell: Any) -> Any:
    return cell.decode(errors="replace") if isinstance(cell, bytes) else cell
