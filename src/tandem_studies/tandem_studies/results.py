"""Reads study.h5."""

import json
import math
import shlex
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote

import h5py
import numpy as np

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array
from tandem_core.hdf5_file import open_stored, reading
from tandem_core.resources import own_command
from tandem_core.scenario.catalogue import expanded
from tandem_studies import folders
from tandem_studies.filters import Cell, read_filter
from tandem_studies.rows import Header, Job, Outcome, Row
from tandem_studies.study_h5 import BLOCK, FORMAT, FORMAT_VERSION, dataset_name, limit_cache

_FIRST = ("run", "seed", "success", "trace_sha256")
_LAST = ("status", "reason", "sim_seconds")
_OF_A_JOB = ("run", "seed", "scenario", "overrides")


class Results:
    """The rows of a study, from its folder or its study.h5. They are read in blocks.

    `names` are the columns of results.csv. Of those, `settings` are the varied keys, and `metrics`
    what was measured. `wall_seconds` can be asked for as well.
    """

    def __init__(self, path: Path | str) -> None:
        path = expanded(path)
        self.path = path / folders.STUDY_FILE if path.is_dir() else path
        self._homes = [self.path.resolve().parent]
        with ExitStack() as stack, reading(self.path):
            self._file = stack.enter_context(_opened(self.path))
            self._read_layout()
            stack.pop_all()

    def _read_layout(self) -> None:
        self._length = len(self._file["runs/run"])
        self.header = Header.from_json(self._file["header"].asstr()[()])
        self.choices: dict[str, str] = json.loads(self._file["choices"][()])
        self.scenarios: list[str] = list(self._file["scenarios"])
        self.metrics = [unquote(name) for name in self._file["metrics"]]
        taken = {*self._file["runs"], *self.metrics, "command"}
        keys = [it.key for it in self.header.settings]
        self.settings = [f"{key} (set)" if key in taken else key for key in keys]
        self.names = [*_FIRST, *self.settings, *self.metrics, *_LAST, "command"]
        self._places = {name: f"runs/{name}" for name in self._file["runs"]}
        self._places |= {name: f"metrics/{dataset_name(name)}" for name in self.metrics}
        self._datasets: dict[str, Any] = {}
        self._labels: dict[str, list[str]] = {}
        for name, key in zip(self.settings, map(dataset_name, keys), strict=True):
            self._places[name] = f"settings/{key}"
            if key in self._file["labels"]:
                self._labels[name] = list(self._file["labels"][key].asstr()[:])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._length

    def column(self, name: str) -> Array:
        """All values of a column. A metric is NaN where it was not measured."""
        self._require(name)
        with reading(self.path):
            if name == "command" or name in self._labels or self._data(name).dtype.kind in "OS":
                return np.array(self._cells(name, slice(None)), dtype=object)
        return self.stored(name)

    def rows(
        self, where: Sequence[str] = (), names: Sequence[str] | None = None
    ) -> Iterator[dict[str, Cell]]:
        """Those that meet all conditions, such as `collisions > 0`, with all columns or `names`."""
        filters = [read_filter(text) for text in ([where] if isinstance(where, str) else where)]
        shown = list(names or self.names)
        tested = [name for it in filters for name in it.names(self.names)]
        for name in (*shown, *tested):
            self._require(name)
        needed = list(dict.fromkeys((*shown, *tested)))
        blocks = (self._block(needed, slice(n, n + BLOCK)) for n in range(0, len(self), BLOCK))
        rows = (row for block in blocks for row in block if all(it.holds(row) for it in filters))
        return rows if needed == shown else ({it: row[it] for it in shown} for row in rows)

    def row(self, index: int) -> dict[str, Cell]:
        """By its place in the file, which in a finished study is its run."""
        index = range(len(self))[index]
        return self._block(self.names, slice(index, index + 1))[0]

    def stored(self, name: str) -> Array:
        """A column as it is in the file, where a setting's texts are numbers into `labels`."""
        with reading(self.path):
            return np.asarray(self._data(name)[:])

    def labels(self, name: str) -> list[str] | None:
        return self._labels.get(name)

    def is_flag(self, name: str) -> bool:
        return name == "success" or self._data(name).attrs.get("kind") == "flag"

    def stored_rows(self) -> Iterator[Row]:
        own = [name for name in Outcome._fields if name != "metrics"]
        for start in range(0, len(self), BLOCK):
            names = [*_OF_A_JOB, *own, *self.settings, *self.metrics]
            for it in self._block(names, slice(start, start + BLOCK)):
                settings = [it[name] for name in self.settings]
                job = Job(
                    it["run"], it["seed"], settings, it["scenario"], json.loads(it["overrides"])
                )
                metrics = {name: it[name] for name in self.metrics if it["status"] == "ran"}
                yield Row(job, Outcome(**{name: it[name] for name in own}, metrics=metrics))

    def files_of(self, scenario: str) -> dict[str, bytes]:
        files: dict[str, bytes] = {}

        def keep(name: str, item: Any) -> None:
            if isinstance(item, h5py.Dataset):
                files[name] = item[:].tobytes()

        if scenario in self._file["scenarios"]:
            self._file["scenarios"][scenario].visititems(keep)
        return files

    def _require(self, name: str) -> None:
        if name not in (known := [*self.names, "wall_seconds"]):
            raise InputError(f"has no column {name[:80]!r}; {suggestion(name, known)}", self.path)

    def _data(self, name: str) -> Any:
        if name not in self._datasets:
            self._datasets[name] = self._file[self._places[name]]
        return self._datasets[name]

    def _block(self, names: Sequence[str], part: slice) -> list[dict[str, Any]]:
        with reading(self.path):
            columns = [self._cells(name, part) for name in names]
            return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]

    def _cells(self, name: str, part: slice) -> list[Any]:
        if name == "command":
            return self._commands(part)
        data = self._data(name)
        values = data[part]
        cells = values.tolist()
        if data.dtype.kind in "OS":
            return [cell.decode(errors="replace") for cell in cells]
        if name in self._labels:
            return [self._labels[name][cell] for cell in cells]
        if name in self.settings:
            return [int(it) if it.is_integer() else None if math.isnan(it) else it for it in cells]
        kind = {"flag": bool, "count": int, "number": float}.get(data.attrs.get("kind"))
        if kind is None or (kind is float and not np.isnan(values).any()):
            return list(cells)
        return [None if math.isnan(cell) else kind(cell) for cell in cells]

    def find_scenarios_in(self, studies: Sequence[Path]) -> None:
        """Has commands name the scenarios in the folders that these rows came from."""
        self._homes = [it.resolve() if it.is_dir() else it.resolve().parent for it in studies]

    def _scenario_path(self, name: str) -> str:
        paths = [home / folders.SCENARIOS / name for home in self._homes]
        return str(next(filter(Path.exists, paths), paths[0])) if name else self.header.source

    def _commands(self, part: slice) -> list[str]:
        commands = []
        _, seeds, names, texts = (self._cells(name, part) for name in _OF_A_JOB)
        quoted = {it: shlex.quote(self._scenario_path(it)) for it in set(names)}
        for seed, name, own in zip(seeds, names, json.loads(f"[{','.join(texts)}]"), strict=True):
            overrides = "".join([f" --set {shlex.quote(it)}" for it in own])
            commands.append(f"{own_command()} run {quoted[name]} --seed {seed}{overrides}")
        return commands


def _opened(path: Path) -> h5py.File:
    try:
        file = open_stored(path, FORMAT, FORMAT_VERSION, "the results of a study", rdcc_nbytes=0)
    except InputError as error:
        if not path.with_name(folders.JOURNAL_FILE).exists():
            raise
        cause = f"{error.cause}; the study was broken off, so run its command again"
        raise InputError(cause, path) from None
    limit_cache(file)
    return file
