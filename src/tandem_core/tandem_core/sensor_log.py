"""Reads a smart home's log: a table of start, end and either a room or an activity."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from unicodedata import normalize

from tandem_core.errors import InputError
from tandem_core.log_times import TIMESTAMP, TimeReader
from tandem_core.text_file import lines_of, read_text

# About 700,000 rows: decades of a home with a dozen sensors.
LIMIT_BYTES, MAX_LINES = 50_000_000, 2_000_000
# Titles and notes may fill this many lines above the header.
_HEADER_LINES = 100
_ALIGNED = " "
_SEPARATORS = (",", ";", "|", _ALIGNED)
# Headers in lower case with letters only, the most telling first.
_START = ("starttime", "start", "startdatetime", "begin", "from", "timestamp", "datetime", "time")
_END = ("endtime", "end", "enddatetime", "stop", "to", "until")
_LABEL = ("place", "room", "activity", "adl", "location")
_ACTIVITY = ("activity", "adl")
_LIKE_A_TIME = re.compile(r"\d:\d\d|^\d{5}|\d[-/.]\d+[-/.]\d")


@dataclass(frozen=True)
class Entry:
    """One row: from `start` to `end` the resident was in a room, or busy with an activity."""

    start: datetime
    end: datetime
    label: str
    line: int


@dataclass(frozen=True)
class SensorLog:
    """The usable rows of a log, in the order of their start."""

    path: Path
    entries: tuple[Entry, ...]
    of_activities: bool
    skipped_rows: int

    @property
    def days(self) -> int:
        """The number of dates on which a row starts."""
        return len({entry.start.date() for entry in self.entries})

    def labels(self) -> dict[str, int]:
        """Each room or activity, with a line that names it."""
        return {entry.label: entry.line for entry in reversed(self.entries)}


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    names: tuple[str, ...]
    start: int
    end: int
    label: int

    def time_in(self, cells: list[str], column: int) -> str:
        """The date and time of a column, whose date may have a column of its own."""
        for name in (self.names[column].removesuffix("time") + "date", "date"):
            if name in self.names and re.match(r"\d\d?:", cells[column]):
                return f"{cells[self.names.index(name)]} {cells[column]}"
        return cells[column]


def is_sensor_log(text: str) -> bool:
    """Whether a text has the header of a log."""
    return _find_header(text[:100_000].splitlines()) is not None


def read_sensor_log(path: Path) -> SensorLog:
    """Rows that end before they start, or that lack a value, are skipped and counted."""
    text = normalize("NFC", read_text(path, LIMIT_BYTES))
    if text.count("\n") > MAX_LINES:
        raise InputError(f"has more than {MAX_LINES:,} lines", path)
    lines = [line.removesuffix("\n") for _, line in lines_of(text, path)]
    header = _find_header(lines)
    if header is None:
        raise InputError(
            "found no header row; a log needs the columns 'Start time', 'End time' and one of "
            "'Place', 'Room' or 'Activity'",
            path,
        )
    rows = list(_rows(lines, header, path))
    complete = [row for row in rows if all(row)]
    times = TimeReader({text: row[0] for row in reversed(complete) for text in row[1:3]}, path)
    spellings: dict[str, str] = {}
    entries = []
    for line, start, end, label in complete:
        label = spellings.setdefault(label.casefold(), label)
        entry = Entry(times.read(start, line), times.read(end, line), label, line)
        if entry.end >= entry.start:
            entries.append(entry)
    if not entries:
        cause = "no row below this header has a start, an end that follows it, and a place"
        raise InputError(cause, path, header.line)
    entries.sort(key=lambda entry: (entry.start, entry.end, entry.label))
    of_activities = header.names[header.label] in _ACTIVITY
    return SensorLog(path, tuple(entries), of_activities, len(rows) - len(entries))


def _find_header(lines: list[str]) -> _Header | None:
    for number, line in enumerate(lines[:_HEADER_LINES], start=1):
        for separator in _SEPARATORS:
            names = _header_names(line[:2000], separator)
            start, end, label = (_column(names, wanted) for wanted in (_START, _END, _LABEL))
            if start is not None and label is not None:
                # A log of instants has no end column.
                return _Header(
                    number, separator, names, start, start if end is None else end, label
                )
    return None


def _header_names(line: str, separator: str) -> tuple[str, ...]:
    if separator != _ALIGNED:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    elif "\t" in line:
        cells = [cell for cell in line.split("\t") if cell.strip()]
    else:
        cells = re.sub(r"(?i)\b(start|end) (time|date)", r"\1\2", line).split()
    return tuple(re.sub(r"\(.*\)|[^a-z]", "", cell.lower()) for cell in cells)


def _column(names: tuple[str, ...], wanted: tuple[str, ...]) -> int | None:
    return next((names.index(name) for name in wanted if name in names), None)


def _rows(lines: list[str], header: _Header, path: Path) -> Iterator[tuple[int, str, str, str]]:
    """Line, start, end and label of every row of data."""
    for number, raw_cells in _records(lines, header, path):
        cells = [" ".join(cell.split()) for cell in raw_cells]
        # Rules, empty rows, notes and repeated headers have no time in them.
        if not any(_LIKE_A_TIME.search(cell) for cell in cells) or cells[0].startswith("#"):
            continue
        if any(cells[len(header.names) :]):
            cause = f"this row has {len(cells)} values, and the header {len(header.names)}"
            raise InputError(cause, path, number)
        cells += [""] * (len(header.names) - len(cells))
        start, end = header.time_in(cells, header.start), header.time_in(cells, header.end)
        yield number, start, end, cells[header.label]


def _records(lines: list[str], header: _Header, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The first line and the cells of everything below the header."""
    body, number = lines[header.line :], header.line + 1
    separator = header.separator
    # Quotes beside tabs come from a spreadsheet, which writes one tab between values.
    if separator == _ALIGNED and any('\t"' in line or '"\t' in line for line in body):
        separator = "\t"
    if separator == _ALIGNED:
        yield from enumerate((_aligned_cells(line, header) for line in body), start=number)
        return
    ended = (line.rstrip() + "\n" for line in body)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield number, cells
            number = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"check the quotes in this row: {error}", path, number) from None


def _aligned_cells(line: str, header: _Header) -> list[str]:
    # Columns that are lined up by eye have uneven runs of tabs and spaces between them.
    by_runs = re.split(r"\s{2,}|\t", line.strip())
    if len(by_runs) != len(header.names):
        by_tabs = line.split("\t")
        words = re.finditer(rf"(?=\d){TIMESTAMP.pattern}|\S+", line, TIMESTAMP.flags)
        by_words = [word[0] for word in words]
        by_runs = next((c for c in (by_tabs, by_words) if len(c) == len(header.names)), by_runs)
    return [cell.strip().strip('"') for cell in by_runs]
