"""The errors that reach a user, and the exit status of each."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

# The most valid names that one message lists.
LISTED = 40
# A message may quote a word of a file, which can be of any length.
_ENDLESS_WORD = re.compile(r"(?<!\S)(\S{500})\S+")


class InputError(Exception):
    """Something the user gave us is wrong. Shown without a traceback; exit status 2."""

    def __init__(self, cause: str, file: Path | str | None = None, line: int | None = None) -> None:
        cause = _ENDLESS_WORD.sub(r"\1...", cause)
        place = "".join(f"{part}:" for part in (file, line) if part is not None)
        super().__init__(f"{place} {cause}" if place else cause)
        self.cause = cause
        self.file = file
        self.line = line


class RunError(Exception):
    """A run could not go on, through no fault of its input. Exit status 3."""


def suggestion(name: str, valid: Iterable[str]) -> str:
    """The end of an error message: the valid name nearest to `name`, then a list of them."""
    names = sorted(valid)
    if not names:
        return "there are none"
    folded = {known.casefold(): known for known in names}
    nearest = folded[get_close_matches(name[:100].casefold(), folded, n=1, cutoff=0.0)[0]]
    rest = f" and {len(names) - LISTED} more" if len(names) > LISTED else ""
    return f"did you mean '{nearest}'? Valid: {', '.join(names[:LISTED])}{rest}"
