"""Writes study.h5, a block of rows at a time. docs/study_results.md describes the layout."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

import h5py
import numpy as np

from tandem_core.forgiving_file import ForgivingFile
from tandem_studies.rows import Header, Row

FORMAT, FORMAT_VERSION = "tandem-study", 1
TEXT = h5py.string_dtype()
BLOCK = 2048
OF_JOBS = {"run": "<i8", "seed": "<i8", "scenario": "S12"}
OF_OUTCOMES = {
    "success": "?",
    "status": "S7",
    "trace_sha256": "S64",
    "sim_seconds": "<f8",
    "wall_seconds": "<f8",
    "reason": TEXT,
}
# From the narrowest to the widest.
_KINDS = {bool: "flag", int: "count", float: "number"}
_UNITS = {"m": "m", "s": "s", "seconds": "s", "deg": "deg", "n": "N", "nm": "N m", "kg": "kg"}

FilesOf = Callable[[str], Mapping[str, bytes]]


def unit_of(name: str) -> str:
    return _UNITS.get(name.rpartition("_")[2], "") if "_" in name else ""


def dataset_name(name: str) -> str:
    return quote(name, safe="[] ")


def write_study_h5(
    path: Path, header: Header, rows: Iterable[Row], files_of: FilesOf, choices: Mapping[str, str]
) -> None:
    """`choices` lets a study be resumed from this file."""
    with path.open("w+b") as raw:
        forgiving = ForgivingFile(raw)
        with h5py.File(forgiving, "w", rdcc_nbytes=0) as file:
            limit_cache(file)
            file.attrs.update(format=FORMAT, format_version=FORMAT_VERSION)
            file["header"], file["choices"] = header.as_json(), json.dumps(choices)
            table, remaining = _Table(file, header), iter(rows)
            while not forgiving.error and (block := list(islice(remaining, BLOCK))):
                table.append(block)
            table.finish(files_of)
        if forgiving.error:
            raise forgiving.error


def limit_cache(file: h5py.File) -> None:
    """HDF5 would keep ever more of the texts in memory."""
    cache = file.id.get_mdc_config()
    cache.set_initial_size = True
    cache.initial_size = cache.min_size = cache.max_size = 500_000
    file.id.set_mdc_config(cache)


class _Table:
    def __init__(self, file: h5py.File, header: Header) -> None:
        self._file, self._header, self._count = file, header, 0
        self._labels: list[dict[str, int]] = [{} for _ in header.settings]
        self._metrics: dict[str, Any] = {}
        self._types: dict[str, set[type]] = {}
        self._scenarios: set[str] = set()
        for group in ("runs", "settings", "labels", "metrics", "scenarios"):
            file.create_group(group, track_order=True)
        kinds = OF_JOBS | OF_OUTCOMES | {"overrides": TEXT}
        self._own = {name: self._column("runs", name, kind) for name, kind in kinds.items()}
        self._settings = [
            self._column("settings", it.key, "<f8" if it.is_number else "<u4")
            for it in header.settings
        ]

    def _column(self, group: str, name: str, kind: Any, **options: float) -> Any:
        column = self._file[group].create_dataset(
            dataset_name(name),
            (self._count,),
            kind,
            maxshape=(None,),
            chunks=(BLOCK,),
            compression=1,
            **options,
        )
        column.attrs["unit"] = unit_of(name)
        return column

    def append(self, rows: list[Row]) -> None:
        jobs, outcomes = [row.job for row in rows], [row.outcome for row in rows]
        for names, parts in ((OF_JOBS, jobs), (OF_OUTCOMES, outcomes)):
            for name in names:
                self._extend(self._own[name], [getattr(it, name) for it in parts])
        self._extend(self._own["overrides"], [json.dumps(job.overrides) for job in jobs])
        for number, setting in enumerate(self._header.settings):
            values, labels = [job.settings[number] for job in jobs], self._labels[number]
            if not setting.is_number:
                values = [labels.setdefault(str(it), len(labels)) for it in values]
            self._extend(self._settings[number], values)
        for name in {
            name: None for it in outcomes for name in it.metrics if name not in self._metrics
        }:
            self._metrics[name] = self._column("metrics", name, "<f8", fillvalue=np.nan)
        for name, column in self._metrics.items():
            measured = [it.metrics.get(name) for it in outcomes]
            self._types.setdefault(name, set()).update(map(type, measured))
            self._extend(column, measured)
        self._scenarios.update(job.scenario for job in jobs if job.scenario)
        self._count += len(rows)

    def _extend(self, column: Any, values: Sequence[Any]) -> None:
        if column.dtype.hasobject:
            values = [_storable(it) for it in values]
        column.resize((self._count + len(values),))
        column[self._count :] = np.array(values, dtype=column.dtype)

    def finish(self, files_of: FilesOf) -> None:
        for setting, labels in zip(self._header.settings, self._labels, strict=True):
            if not setting.is_number:
                texts = np.array([_storable(it) for it in labels], dtype=TEXT)
                self._file["labels"][dataset_name(setting.key)] = texts
        for name, column in self._metrics.items():
            kinds = [kind for it, kind in _KINDS.items() if it in self._types[name]]
            column.attrs["kind"] = kinds[-1] if kinds else "number"
        for scenario in sorted(self._scenarios):
            for name, data in files_of(scenario).items():
                self._file[f"scenarios/{scenario}/{name}"] = np.frombuffer(data, np.uint8)


def _storable(text: str) -> bytes:
    return text.replace("\0", "").encode(errors="replace")
