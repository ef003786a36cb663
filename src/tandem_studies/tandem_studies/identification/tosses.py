"""Recorded trajectories of one free body, from CSV or from our runs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array
from tandem_core.hdf5_file import open_stored, reading, whole
from tandem_core.number_table import read_numbers

POSE = ("x", "y", "z", "qx", "qy", "qz", "qw")
VELOCITY = ("vx", "vy", "vz", "wx", "wy", "wz")
MOST_SAMPLES, MOST_FILES = 5_000_000, 10_000
LEAST_SAMPLES = 4
GRAVITY = 9.8
USUAL_RATE = 148.0  # samples a second, of the ContactNets tosses


@dataclass(frozen=True)
class Toss:
    """Pose rows `period` seconds apart, and the first sample's twist in the world frame.

    `lag` is the seconds by which that twist is older than its pose, if it is known.
    """

    name: str
    number: int
    period: float
    poses: Array
    twist: Array
    lag: float | None = None


def read_tosses(path: Path, rate: float, name: str | None) -> list[Toss]:
    """A CSV file, a run.h5, or a folder of either. `name` picks an object of a run."""
    files = [path]
    if path.is_dir():
        found = (it for it in path.rglob("*") if it.suffix.lower() == ".csv" or it.name == "run.h5")
        files = sorted(it for it in found if it.name not in ("results.csv", "ergonomics.csv"))
        if not 0 < len(files) <= MOST_FILES:
            raise InputError(
                f"holds {len(files):,} recordings; it needs 1 to {MOST_FILES:,} .csv or run.h5",
                path,
            )
    tosses: list[Toss] = []
    for file in files:
        is_run = file.is_file() and h5py.is_hdf5(file)
        tosses += (
            [_from_run(file, len(tosses), name)] if is_run else _from_csv(file, rate, len(tosses))
        )
        if sum(len(it.poses) for it in tosses) > MOST_SAMPLES:
            raise InputError(f"has more than {MOST_SAMPLES:,} samples", path)
    return tosses


def _from_csv(file: Path, rate: float, first_number: int) -> list[Toss]:
    table = read_numbers(file, POSE, ("toss", "step", "time", "t", *VELOCITY))
    columns, count = table.columns, len(table.lines)
    times = columns.get("time", columns.get("t", columns.get("step", np.arange(count)) / rate))
    numbers = columns.get("toss", np.full(count, first_number))
    given = [key for key in VELOCITY if key in columns]
    if given and len(given) < len(VELOCITY):
        raise InputError(f"has {', '.join(given)}, but not all of {', '.join(VELOCITY)}", file)
    poses = np.column_stack([columns[key] for key in POSE])
    for fault, cause in (
        (numbers % 1 != 0, "toss must be a whole number"),
        (
            np.abs(np.linalg.norm(poses[:, 3:], axis=1) - 1) > 0.05,
            "qw, qx, qy and qz are no unit quaternion",
        ),
        (np.abs(poses[:, :3]).max(axis=1) > 10_000, "a position is more than 10 km away"),
    ):
        if fault.any():
            raise InputError(cause, file, table.lines[int(np.argmax(fault))])
    tosses, order = [], np.lexsort((times, numbers))
    for rows in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
        number = int(numbers[rows[0]])
        period = _period(times[rows], f"toss {number}", file, [table.lines[row] for row in rows])
        if not given:
            tosses.append(differenced(f"toss {number}", number, period, poses[rows]))
            continue
        twist = np.array([columns[key][rows[0]] for key in VELOCITY])
        twist[3:] = Rotation.from_quat(poses[rows[0], 3:]).apply(twist[3:])
        tosses.append(Toss(f"toss {number}", number, period, poses[rows], twist))
    return tosses


def _period(times: Array, name: str, file: Path, lines: Sequence[int | None]) -> float:
    if len(times) < LEAST_SAMPLES:
        raise InputError(
            f"{name} has {len(times)} samples; it needs {LEAST_SAMPLES}", file, lines[0]
        )
    gaps = np.diff(times)
    uneven = ~(np.abs(gaps - np.median(gaps)) < 0.25 * np.median(gaps))
    if uneven.any():
        cause = f"{name} has a sample missing or twice here; they must be evenly spaced"
        raise InputError(cause, file, lines[int(np.argmax(uneven)) + 1])
    if not 1e-4 <= gaps.mean() <= 0.1:
        raise InputError(
            f"{name} has samples {gaps.mean():g} s apart; it must be 0.0001 to 0.1 s",
            file,
            lines[0],
        )
    return float(f"{gaps.mean():.6g}")


def differenced(name: str, number: int, period: float, poses: Array) -> Toss:
    """The first sample serves only to give the second its velocity."""
    before, now = Rotation.from_quat(poses[:2, 3:])
    change = np.r_[poses[1, :3] - poses[0, :3], (now * before.inv()).as_rotvec()]
    return Toss(name, number, period, poses[1:], change / period, period / 2)


def _from_run(file: Path, number: int, name: str | None) -> Toss:
    with open_stored(file, "tandem-run", 1, "a Tandem recording") as run, reading(file):
        index = whole(run["states/index"])
        casts = [json.loads(text) for text in whole(run["states/casts"])]
        objects = sorted({it for cast in casts for it in cast if "/" not in it})
        if name is None and len(objects) != 1:
            cause = f"has the objects {', '.join(objects) or 'none'}; pick one with --object"
            raise InputError(cause, file)
        if (name := name or objects[0]) not in objects:
            raise InputError(f"has no object {name[:80]!r}; {suggestion(name, objects)}", file)
        in_casts = np.array([cast.index(name) if name in cast else -1 for cast in casts])
        places = in_casts[index["cast"]]
        index, places = index[places >= 0], places[places >= 0]
        poses = whole(run["states/poses"])[index["first_row"].astype(int) + places]
        period = _period(index["time"], name, file, [None] * len(index))
        return differenced(file.parent.name or name, number, period, poses)
