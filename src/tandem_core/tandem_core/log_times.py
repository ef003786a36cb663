"""The dates and times of a log, in the spellings that loggers and spreadsheets use."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path

from tandem_core.errors import InputError

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_PART = r"\d{1,4}|[a-z]{3,9}"
_GAP = r"[-/.,] ?| "
# A zone is ignored: a routine follows the clock on the wall.
TIMESTAMP = re.compile(
    rf"\b(?P<first>{_PART})(?P<gap>{_GAP})(?P<second>{_PART})(?:{_GAP})(?P<third>\d{{1,4}})"
    r"(?:(?:T|,? +)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<seconds>\d\d)(?:[.,]\d+)?)?"
    r"(?: ?(?P<half>[ap])m\b)?(?:Z| ?UTC| ?[+-]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE | re.ASCII,
)
# Spreadsheets count days from here, and save that count from a cell that has lost its format.
_SERIAL_ZERO = datetime(1899, 12, 30)
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?", re.ASCII)


class TimeReader:
    """Reads the times of one file, whose dates all put day and month in the same order."""

    def __init__(self, lines_by_text: Mapping[str, int], path: Path) -> None:
        self._path = path
        self._day_first = self._settle_order(lines_by_text)

    def read(self, text: str, line: int) -> datetime:
        if _SERIAL.fullmatch(text):
            return _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        match = TIMESTAMP.fullmatch(text)
        try:
            if match is None:
                raise ValueError(text)
            return datetime(*self._date(match), *_clock(match))
        except ValueError:
            cause = f"{text[:40]!r} is not a date and time; write it like 2024-03-28 07:30:00"
            raise InputError(cause, self._path, line) from None

    def _settle_order(self, lines_by_text: Mapping[str, int]) -> bool:
        """Whether the day comes first. One date with a number above 12 settles it for all."""
        doubtful: tuple[str, int] | None = None
        dotted = False
        for text, line in lines_by_text.items():
            match = TIMESTAMP.fullmatch(text)
            if match is None or not _order_is_open(match):
                continue
            first, second = int(match["first"]), int(match["second"])
            if max(first, second) > 12:
                return first > 12
            dotted = match["gap"].startswith(".")
            if first != second:
                doubtful = doubtful or (text, line)
        # No country writes the month first with dots.
        if doubtful and not dotted:
            text, line = doubtful
            cause = f"{text!r} could be day first or month first; write dates as YYYY-MM-DD"
            raise InputError(cause, self._path, line)
        return True

    def _date(self, match: re.Match[str]) -> tuple[int, int, int]:
        first, second, third = match["first"], match["second"], match["third"]
        if first.isdigit() and len(first) == 4:
            return int(first), _month(second), int(third)
        if len(third) not in (2, 4):
            raise ValueError(third)
        day_first = self._day_first if _order_is_open(match) else first.isdigit()
        day, month = (first, second) if day_first else (second, first)
        return int(third) + (2000 if len(third) == 2 else 0), _month(month), int(day)


def _order_is_open(match: re.Match[str]) -> bool:
    return match["first"].isdigit() and len(match["first"]) <= 2 and match["second"].isdigit()


def _month(text: str) -> int:
    for number, name in enumerate(_MONTHS, start=1):
        if name.startswith(text.lower()):
            return number
    return int(text)


def _clock(match: re.Match[str]) -> tuple[int, int, int]:
    if match["hour"] is None:
        raise ValueError("a date without a time")
    hour = int(match["hour"])
    if match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    return hour, int(match["minute"]), int(match["seconds"] or 0)
