"""Named columns of numbers in a CSV file, as loggers and spreadsheets save them."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tandem_core.csv_file import column_key, csv_rows, header_line
from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.text_file import read_text

LIMIT_BYTES = 500 * 2**20


@dataclass(frozen=True)
class NumberTable:
    """`lines` has each row's line in the file."""

    columns: dict[str, Array]
    lines: list[int]


def read_numbers(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> NumberTable:
    """Names match in any case. Other columns, and titles above the header, are passed over."""
    text = read_text(path, LIMIT_BYTES)
    if (skipped := header_line(text, required, len(required) / 2)) is None:
        raise InputError(f"needs a header with the columns {', '.join(required)}", path)
    rows = csv_rows(text, path, skipped)
    first, header = next(rows)
    names = [column_key(cell) for cell in header]
    if missing := [name for name in required if name.casefold() not in names]:
        raise InputError(f"has no column {', '.join(missing)}", path, first)
    places = {
        it: names.index(it.casefold()) for it in (*required, *optional) if it.casefold() in names
    }
    for name in (name for name in places if names.count(name.casefold()) > 1):
        raise InputError(f"has two columns named {name}", path, first)
    numbers, lines = array("d"), []
    for line, cells in rows:
        if any(map(str.strip, cells[len(names) :])):
            raise InputError(f"has {len(cells)} cells, and the header {len(names)}", path, line)
        lines.append(line)
        for name, place in places.items():
            numbers.append(_number("".join(cells[place : place + 1]), name, path, line))
    if not lines:
        raise InputError("has no rows", path)
    columns = np.frombuffer(numbers).reshape(len(lines), -1).T
    return NumberTable(dict(zip(places, columns, strict=True)), lines)


def _number(cell: str, name: str, path: Path, line: int) -> float:
    try:
        number = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("_", "?"))
    except ValueError:
        number = math.nan
    if not abs(number) < 1e15:
        shown = repr(cell.strip()[:40]) if cell.strip() else "empty"
        raise InputError(f"{name} is {shown}; it must be a number", path, line)
    return number
