"""Writes run.h5 while a run goes on. docs/results.md describes the layout."""

import json
import math
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from tandem_core.errors import RunError
from tandem_core.failures import unwritable
from tandem_core.feed import feed_for
from tandem_core.frames import Array, Pose2
from tandem_core.native_crash import close_on_abort
from tandem_core.scenario import Scenario
from tandem_evaluation import layout, records
from tandem_evaluation.durable_file import Change, DurableFile
from tandem_evaluation.records import Activity, Alert, Effort, Finding, Record
from tandem_geometry.arms.assembly import assembled_urdf
from tandem_geometry.figure import Figure
from tandem_geometry.occupancy_map import OccupancyMap

FLUSH_WALL_SECONDS = 1.0
FLUSH_TICKS = 500
_CHUNK_BYTES = 32 * 1024


@dataclass
class _Batch:
    """What has come in since the last flush."""

    states: list[tuple[tuple[int, float, int, int], bytes, bytes]] = field(default_factory=list)
    rows: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    records: list[Record] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)
    maps: dict[str, OccupancyMap] = field(default_factory=dict)


class Recorder:
    """Collects a run in memory for about a second at a time, and appends that to the file.

    A viewer, if there is one, is told the same at once.
    """

    def __init__(self, path: Path, scenario: Scenario, figures: Sequence[Figure] = ()) -> None:
        self.path = path
        self._robots = list(scenario.robots)
        self._began = self._flushed = time.monotonic()
        self._batch = _Batch()
        self._cast: list[str] | None = None
        self._rows = 0
        self._collision_numbers: dict[str, int] = {}
        self._activities: dict[tuple[type, str], dict[str, Any]] = {}
        self._counts: dict[str, int] = defaultdict(int)
        self._end_reason = ""
        self._closed = False
        self._feed = feed_for(path.parent)
        self._file = DurableFile(path)
        try:
            self._commit(lambda file: _lay_out(file, scenario, figures))
        except RunError:
            self._file.close()
            raise
        close_on_abort(self)

    def add_state(
        self, tick: int, seconds: float, names: Sequence[str], poses: Any, twists: Any
    ) -> None:
        """`poses` holds seven doubles a name and `twists` six a robot, as any flat buffer."""
        pose_bytes, twist_bytes = bytes(poses), bytes(twists)
        if len(pose_bytes) != 56 * len(names) or len(twist_bytes) != 48 * len(self._robots):
            raise RunError(f"the world state of tick {tick} does not match its names and robots")
        if list(names) != self._cast:
            self._cast = list(names)
            self._batch.rows["states/casts"].append(json.dumps(self._cast))
            self._counts["casts"] += 1
        index = (tick, seconds, self._rows, self._counts["casts"] - 1)
        self._batch.states.append((index, pose_bytes, twist_bytes))
        self._rows += len(names)
        if self._feed:
            self._feed.tell("state", tick, seconds, self._cast, pose_bytes)
        is_due = time.monotonic() - self._flushed >= FLUSH_WALL_SECONDS
        if is_due or len(self._batch.states) >= FLUSH_TICKS:
            self.flush()

    def add_contact(self, seconds: float, a: str, b: str, position: Sequence[float]) -> None:
        """`a` and `b` are the collisions that touch, as `model/link`."""
        for name in (a, b):
            if name not in self._collision_numbers:
                self._batch.rows["contacts/names"].append(name)
                self._collision_numbers[name] = len(self._collision_numbers)
        row = (seconds, self._collision_numbers[a], self._collision_numbers[b], position)
        self._batch.rows["contacts/events"].append(row)
        if self._feed:
            self._feed.tell("contact", seconds, a, b, position)

    def add_faces(self, seconds: float, a: str, b: str, positions: Array, normals: Array) -> None:
        """In a run with an arm controller: a contact for each direction in which the two touch."""
        kept: list[list[float]] = []
        for position, (x, y, z) in zip(positions.tolist(), normals.tolist(), strict=False):
            if all(abs(x * u + y * v + z * w) < layout.SAME_FACE for u, v, w in kept):
                kept.append([x, y, z])
                self.add_contact(seconds, a, b, position)
        self._batch.rows["contacts/normals"] += kept

    def add_estimate(self, robot: str, seconds: float, pose: Pose2) -> None:
        """Where a robot believes it is."""
        row = (seconds, pose.x, pose.y, pose.yaw)
        self._batch.rows[f"robots/{robot}/estimated_poses"].append(row)

    def add_joints(self, arm: str, seconds: float, values: Sequence[float]) -> None:
        """The positions of an arm's movable joints, then their velocities, then their efforts."""
        self._batch.rows[f"arms/{arm}/joint_states"].append((seconds, *values))
        if self._feed:
            self._feed.tell("joints", arm, seconds, values)

    def add_activity(self, state: Activity | Effort) -> None:
        """Only changes are kept."""
        timeless = {**vars(state), "time": None}
        if self._activities.get((type(state), state.person)) != timeless:
            self.add(state)
            self._activities[type(state), state.person] = timeless

    def add(self, record: Record, picture: bytes = b"") -> None:
        """Appends a row to its table. A finding or an alert may come with a JPEG."""
        table = records.TABLES[type(record)]
        if picture and isinstance(record, Finding | Alert):
            self._batch.pictures[f"pictures/{table}/{self._counts[table]}"] = picture
        self._batch.records.append(record)
        self._counts[table] += 1
        if self._feed:
            self._feed.tell("record", record, picture)

    def set_map(self, robot: str, grid: OccupancyMap) -> None:
        """Replaces the robot's stored map."""
        self._batch.maps[robot] = grid

    def finish(self, reason: str) -> None:
        """Marks the run as one that came to its end."""
        self._end_reason = reason
        self.flush()

    def flush(self) -> None:
        batch, self._batch = self._batch, _Batch()
        self._flushed = time.monotonic()
        appended = _arrays(batch, self._robots)
        attributes = {"wall_seconds": self._flushed - self._began, "end_reason": self._end_reason}
        self._commit(lambda file: _write(file, batch, appended, attributes))

    def _commit(self, change: Change) -> None:
        try:
            self._file.commit(change)
        except OSError as error:
            raise unwritable(self.path, error) from None

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            try:
                self.flush()
            finally:
                self._file.close()
                if self._feed:
                    self._feed.flush()


def _lay_out(file: h5py.File, scenario: Scenario, figures: Sequence[Figure]) -> None:
    file.attrs.update(
        format=layout.FORMAT,
        format_version=layout.FORMAT_VERSION,
        scenario=scenario.name.replace("\0", ""),
        seed=scenario.seed,
        tick_s=scenario.physics.tick,
        wall_seconds=0.0,
        end_reason="",
    )
    _add_table(file, "states/index", layout.STATE_INDEX)
    _add_table(file, "states/casts", layout.TEXT)
    _add_table(file, "states/poses", "<f8", 7)
    _add_table(file, "contacts/events", layout.CONTACT)
    _add_table(file, "contacts/names", layout.TEXT)
    if scenario.arm_controller:
        _add_table(file, "contacts/normals", "<f4", 3)
    for kind, name in records.TABLES.items():
        _add_table(file, name, layout.table_dtype(kind))
    file.create_group("robots")
    for robot in scenario.robots:
        _add_table(file, f"robots/{robot}/twists", "<f8", 6)
        _add_table(file, f"robots/{robot}/estimated_poses", "<f8", 4)
    for name, arm in scenario.arms.items():
        joints = [joint.name for joint in assembled_urdf(arm).movable_joints()]
        _add_table(file, f"arms/{name}/joint_states", "<f8", 1 + 3 * len(joints))
        file[f"arms/{name}/joints"] = np.array(joints, dtype=layout.TEXT)
    file.create_group("people")
    for figure in figures:
        file[f"people/{figure.name}/capsules"] = layout.capsule_rows(figure.segments)
        file[f"people/{figure.name}"].attrs["root_segment"] = figure.segments[0].name


def _add_table(file: h5py.File, name: str, kind: Any, *columns: int) -> None:
    dtype = np.dtype(kind)
    rows = 64 if dtype.hasobject else _CHUNK_BYTES // (dtype.itemsize * math.prod(columns))
    file.create_dataset(
        name,
        shape=(0, *columns),
        maxshape=(None, *columns),
        chunks=(rows, *columns),
        dtype=dtype,
        compression=None if dtype.hasobject else 1,
    )


def _arrays(batch: _Batch, robots: Sequence[str]) -> dict[str, Any]:
    """The rows to append, by dataset."""
    arrays: dict[str, Any] = {name: rows for name, rows in batch.rows.items() if rows}
    if batch.states:
        index, poses, twists = zip(*batch.states, strict=True)
        arrays["states/index"] = np.array(list(index), dtype=layout.STATE_INDEX)
        arrays["states/poses"] = np.frombuffer(b"".join(poses)).reshape(-1, 7)
        by_robot = np.frombuffer(b"".join(twists)).reshape(len(index), len(robots), 6)
        for number, robot in enumerate(robots):
            arrays[f"robots/{robot}/twists"] = by_robot[:, number]
    for kind, name in records.TABLES.items():
        if of_kind := [record for record in batch.records if type(record) is kind]:
            arrays[name] = layout.table_rows(kind, of_kind)
    return arrays


def _write(
    file: h5py.File, batch: _Batch, appended: dict[str, Any], attributes: dict[str, Any]
) -> None:
    for name, rows in appended.items():
        _append(file[name], rows)
    for name, picture in batch.pictures.items():
        file[name] = np.frombuffer(picture, dtype=np.uint8)
    for robot, grid in batch.maps.items():
        group = file["robots"][robot]
        if "map" in group:
            del group["map"]
        stored = group.create_dataset("map", data=grid.cells, dtype="i1", compression=1)
        stored.attrs["resolution_m"] = grid.resolution
        stored.attrs["origin"] = (grid.origin.x, grid.origin.y, grid.origin.yaw)
    file.attrs.modify("wall_seconds", attributes["wall_seconds"])
    if attributes["end_reason"]:
        file.attrs.modify("end_reason", attributes["end_reason"])


def _append(dataset: h5py.Dataset, rows: Array | list[Any]) -> None:
    start = len(dataset)
    dataset.resize(start + len(rows), axis=0)
    dataset[start:] = np.asarray(rows, dtype=dataset.dtype)
