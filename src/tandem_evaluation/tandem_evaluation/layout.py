"""How run.h5 holds its rows. docs/results.md describes the datasets."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import h5py
import numpy as np

from tandem_core.frames import Array
from tandem_evaluation.records import Record
from tandem_geometry.figure import Segment

FORMAT = "tandem-run"
FORMAT_VERSION = 1
TEXT = h5py.string_dtype()
SAME_FACE = 0.9  # the cosine between two normals of contacts

STATE_INDEX = np.dtype([("tick", "<u8"), ("time", "<f8"), ("first_row", "<u8"), ("cast", "<u4")])
CONTACT = np.dtype([("time", "<f8"), ("a", "<u4"), ("b", "<u4"), ("position", "<f4", 3)])
CAPSULE = np.dtype([("segment", TEXT), ("start", "<f8", 3), ("end", "<f8", 3), ("radius", "<f8")])
_COLUMN_TYPES: dict[Any, Any] = {float: "<f8", int: "<i8", bool: "?", str: TEXT}


def capsule_rows(segments: Sequence[Segment]) -> Array:
    capsules = [
        (segment.name.encode(), capsule.start, capsule.end, capsule.radius)
        for segment in segments
        for capsule in segment.capsules
    ]
    return np.array(capsules, dtype=CAPSULE)


def table_dtype(kind: type[Record]) -> np.dtype[Any]:
    return np.dtype([(column.name, _COLUMN_TYPES[column.type]) for column in fields(kind)])


def table_rows(kind: type[Record], records: list[Record]) -> Array:
    """Records as rows. HDF5 text cannot hold a zero byte, which a publisher may send."""
    rows = [
        tuple(
            cell.replace("\0", "") if isinstance(cell, str) else cell
            for cell in vars(record).values()
        )
        for record in records
    ]
    return np.array(rows, dtype=table_dtype(kind))
