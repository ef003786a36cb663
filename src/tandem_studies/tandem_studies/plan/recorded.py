"""Recorded initial states: the columns of a CSV or HDF5 file, by scenario key."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from tandem_core.csv_file import MAYBE_THOUSANDS, csv_rows, first_rows, header_line
from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array
from tandem_core.hdf5_file import open_hdf5, reading
from tandem_core.scenario.overrides import override_value
from tandem_core.text_file import read_text
from tandem_core.yaml_file import Node
from tandem_studies.plan import fields
from tandem_studies.plan.variation import Options
from tandem_studies.rows import Value

LIMIT_BYTES = 500_000_000
MAX_CELLS = 200_000_000
MAX_TEXTS = MAX_COLUMNS = 10_000
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_KEY = re.compile(r"([^\W\d][\w.\[\]]*)?")
_WHOLE = re.compile(r"[-+]?\d{1,18}", re.ASCII)


@dataclass(frozen=True)
class Column:
    """`cells` are numbers or, with `options`, indexes into those."""

    cells: Array
    options: Options | None = None

    def at(self, row: int) -> Value:
        cell: Value = self.cells[row].item()
        return cell if self.options is None else self.options.values[int(cell)]


@dataclass(frozen=True)
class Recorded:
    path: Path
    columns: dict[str, Column]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).cells)

    def digest(self) -> str:
        """Of the values, however the file spells them."""
        digest = hashlib.sha256()
        for key, column in self.columns.items():
            digest.update(repr((key, column.options and column.options.values)).encode())
            digest.update(column.cells.astype(float).tobytes())
        return digest.hexdigest()


def read_recorded(path: Path, dataset: Node | None, wanted: dict[str, Node] | None) -> Recorded:
    """`wanted` names a column for each key. Without it, every column is named after a key."""
    if h5py.is_hdf5(path):
        columns = _hdf5_columns(path, dataset, wanted)
    elif dataset is not None:
        raise dataset.error(f"dataset is for HDF5 files, and {path.name} is none")
    else:
        columns = _csv_columns(path, wanted)
    lengths = {len(column.cells) for column in columns.values()}
    if len(lengths) > 1:
        raise InputError(f"has columns of {min(lengths):,} and of {max(lengths):,} rows", path)
    if not any(lengths):
        raise InputError("has no rows", path)
    return Recorded(path, columns)


def _chosen(names: list[str], wanted: dict[str, Node] | None, path: Path) -> dict[str, str]:
    if wanted is None:
        return {name: name for name in names if name}
    folded, chosen = {name.casefold(): name for name in names}, {}
    for key, node in wanted.items():
        name = fields.text(node, f"columns.{key}")
        chosen[key] = name if name in names else folded.get(name.casefold(), name)
        if chosen[key] not in names:
            raise node.error(f"{path.name} has no column {node.shown()}; {suggestion(name, names)}")
    return chosen


def _titles(text: str, wanted: dict[str, Node] | None) -> int:
    """The lines above the header, which has the wanted names or else the most keys alone."""
    if wanted:
        return header_line(text, [node.text for node in wanted.values()]) or 0
    rows = first_rows(text)
    keys = [sum(map(bool, row)) if all(map(_KEY.fullmatch, row)) else 0 for row in rows]
    return keys.index(max(keys))


def _csv_columns(path: Path, wanted: dict[str, Node] | None) -> dict[str, Column]:
    text = read_text(path, LIMIT_BYTES)
    rows = csv_rows(text, path, _titles(text, wanted))
    first, header = next(rows, (1, []))
    if len(header) > MAX_COLUMNS:
        raise InputError(f"has more than {MAX_COLUMNS:,} columns", path, first)
    names = [name.removeprefix("# ").strip() for name in header]
    places = {key: names.index(name) for key, name in _chosen(names, wanted, path).items()}
    for name in (names[place] for place in places.values() if names.count(names[place]) > 1):
        raise InputError(f"has two columns named {name[:80]!r}", path, first)
    lines: list[int] = []
    texts: dict[str, list[str]] = {key: [] for key in places}
    for line, cells in rows:
        if any(map(str.strip, cells[len(names) :])):
            raise InputError(f"has {len(cells)} cells, and the header {len(names)}", path, line)
        lines.append(line)
        for key, place in places.items():
            if not (cell := "".join(cells[place : place + 1]).strip()):
                raise InputError(f"has no value for {names[place][:80]}", path, line)
            texts[key].append(cell)
    return {key: _from_texts(key, cells, path, lines) for key, cells in texts.items()}


def _from_texts(key: str, cells: list[str], path: Path, lines: list[int] | None) -> Column:
    cells = [cell.replace("\N{MINUS SIGN}", "-") for cell in cells]
    if all(map(_WHOLE.fullmatch, cells)):
        return Column(np.array(list(map(int, cells)), dtype=np.int64))
    if all(map(_NUMBER.fullmatch, cells)):
        commas = [cell for cell in cells if "," in cell]
        if 0 < len(commas) < len(cells) and all(map(MAYBE_THOUSANDS.fullmatch, commas)):
            line = lines[cells.index(commas[0])] if lines else None
            raise InputError(f"{commas[0]} may be thousands or a decimal; use a point", path, line)
        return _numbers(key, np.array([float(it.replace(",", ".")) for it in cells]), path)
    indexes: dict[str, int] = {}
    nodes: list[Node] = []
    for row, cell in enumerate(cells):
        if cell not in indexes:
            line = lines[row] if lines else None
            if len(nodes) == MAX_TEXTS:
                odd = next(it for it in cells if not _NUMBER.fullmatch(it))
                cause = f"has over {MAX_TEXTS:,} different values, and {odd[:40]!r} is no number"
                raise InputError(f"{key} {cause}", path, lines[cells.index(odd)] if lines else None)
            indexes[cell] = len(nodes)
            plain = cell.replace(",", ".") if _NUMBER.fullmatch(cell) else cell
            nodes.append(override_value(plain, path, line))
    return Column(np.array([indexes[cell] for cell in cells]), Options(tuple(nodes), False))


def _numbers(key: str, cells: Array, path: Path) -> Column:
    if not np.isfinite(cells).all():
        row = int(np.argmin(np.isfinite(cells)))
        raise InputError(f"{key} is {cells[row]} in row {row + 1:,}; it must be a number", path)
    return Column(cells)


def _hdf5_columns(
    path: Path, dataset: Node | None, wanted: dict[str, Node] | None
) -> dict[str, Column]:
    with open_hdf5(path) as file, reading(path):
        name = fields.text(dataset, "dataset") if dataset else "/"
        if dataset and name not in file:
            paths: list[str] = []
            file.visit(paths.append)
            raise dataset.error(f"{path.name} has no {name!r}; {suggestion(name, paths)}")
        sources = _sources(file[name], path)
        chosen = _chosen(list(sources), wanted, path)
        if sum(sources[it][0].shape[0] for it in chosen.values()) > MAX_CELLS:
            raise InputError(f"holds more than {MAX_CELLS:,} values", path)
        return {key: _from_array(key, *sources[it], path) for key, it in chosen.items()}


def _sources(holder: Any, path: Path) -> dict[str, tuple[Any, Any]]:
    """By column, its dataset and the index that reads it. A matrix's columns are `NAME.0` on."""
    is_group = isinstance(holder, h5py.Group)
    found: dict[str, tuple[Any, Any]] = {}
    for name, data in holder.items() if is_group else [("", holder)]:
        if not isinstance(data, h5py.Dataset) or not data.shape:
            continue
        if data.dtype.names and data.ndim == 1:
            found |= {field: (data, field) for field in data.dtype.names}
        elif data.ndim == 1:
            found[name or "0"] = data, slice(None)
        elif data.ndim == 2:
            stem = f"{name}." if name else ""
            found |= {
                f"{stem}{n}": (data, np.s_[:, n]) for n in range(min(data.shape[1], MAX_COLUMNS))
            }
    if not found:
        raise InputError(f"has no table in {holder.name}; name one with dataset", path)
    return found


def _from_array(key: str, data: Any, index: Any, path: Path) -> Column:
    cells = data[index]
    if cells.ndim == 1 and cells.dtype.kind in "iuf":
        return _numbers(key, cells, path)
    if cells.ndim != 1 or cells.dtype.kind not in "bOS":
        raise InputError(f"{key} must be a column of numbers, flags or text", path)
    texts = [it.decode(errors="replace") if isinstance(it, bytes) else str(it) for it in cells]
    return _from_texts(key, texts, path, None)
