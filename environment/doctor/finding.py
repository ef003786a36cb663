"""A line of ./tandem doctor's report."""

from typing import NamedTuple

OK = "ok"
# Something optional is absent, or set-up has yet to be done.
NOTE = "note"
# Tandem runs, but perhaps not as the user expects.
WARNING = "warning"
# Tandem cannot run, or cannot be set up.
FAULT = "fault"


class Finding(NamedTuple):
    name: str
    status: str
    detail: str
