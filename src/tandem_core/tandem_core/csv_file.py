"""CSV as spreadsheets save it: with commas, semicolons, tabs or bars, titles and empty rows."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path

from tandem_core.errors import InputError
from tandem_core.text_file import lines_of

TITLE_LINES = 100
# A number whose comma may be a decimal one, or may group its digits.
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}", re.ASCII)
_SEPARATORS = ",;\t|"


def column_key(cell: str) -> str:
    """What the spellings of a column's name have in common. NumPy puts `#` before the first."""
    return cell.strip('#" \t\N{NO-BREAK SPACE}').casefold()


def first_rows(text: str) -> list[list[str]]:
    """The column keys of each line that may be the header."""
    lines = text[:100_000].split("\n")[:TITLE_LINES]
    return [[column_key(cell) for cell in re.split(f"[{_SEPARATORS}]", line)] for line in lines]


def header_line(text: str, names: Collection[str], least: float = 1) -> int | None:
    """The number, from 0, of the line with the most of these columns, if it has `least`."""
    wanted = set(map(column_key, names))
    counts = [len(wanted.intersection(row)) for row in first_rows(text)]
    return counts.index(max(counts)) if max(counts) >= least else None


def csv_rows(text: str, file: Path | str, titles: int = 0) -> Iterator[tuple[int, list[str]]]:
    """The line and the cells of each row that has any, below so many lines of `titles`.

    The first of those lines decides the separator.
    """
    lines = dropwhile(lambda it: it[1].isspace(), islice(lines_of(text, file), titles, None))
    number, first = next(lines, (1, ""))
    # A single column has none, and any comma in it is a decimal one.
    separator = max(_SEPARATORS, key=first.count) if set(first) & set(_SEPARATORS) else "\t"
    # Excel's own way to name the separator.
    content = chain(["" if first.startswith("sep=") else first], (line for _, line in lines))
    reader = csv.reader(content, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield number - 1 + reader.line_num, row
    except csv.Error as error:
        raise InputError(f"is not CSV: {error}", file, number - 1 + reader.line_num) from None
