"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def written_whole(path: Path, *, durably: bool = True) -> Iterator[Path]:
    """The name under which to write. `durably` puts the file on the disk before its renaming."""
    unfinished = path.with_name(f".{path.name}.part")
    try:
        yield unfinished
        if durably:
            with unfinished.open("rb") as file:
                os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        # A failed write names no file, and the hidden one means nothing to a user.
        if error.filename in (None, str(unfinished)):
            error.filename = str(path)
        raise
    finally:
        unfinished.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Whoever waits for the file never sees half of it."""
    with written_whole(path, durably=False) as unfinished:
        unfinished.write_text(text, encoding="utf-8", errors="replace")


def write_new(path: Path, text: str) -> None:
    """As `write_text`, but raises FileExistsError in place of overwriting."""
    path.touch(exist_ok=False)
    try:
        write_text(path, text)
    except BaseException:
        path.unlink()
        raise


def write_bytes(path: Path, data: bytes) -> None:
    with written_whole(path, durably=False) as unfinished:
        unfinished.write_bytes(data)
