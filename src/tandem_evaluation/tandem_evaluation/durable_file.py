"""An HDF5 file that opens whenever its writer is killed."""

import fcntl
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import h5py

from tandem_core.forgiving_file import ForgivingFile

Change = Callable[[h5py.File], None]
_CHUNK_CACHE_BYTES = 256 * 1024


class _Copy:
    def __init__(self, path: Path) -> None:
        self.path, self._raw = path, path.open("w+b")
        # Shared, as HDF5's readers take a lock too. Some network file systems have none.
        with suppress(OSError):
            fcntl.flock(self._raw, fcntl.LOCK_SH | fcntl.LOCK_NB)
        self._forgiving = ForgivingFile(self._raw)
        # The oldest file format has no "open for writing" flag for a kill to leave behind.
        self.file = h5py.File(
            self._forgiving, "w", libver="earliest", rdcc_nbytes=_CHUNK_CACHE_BYTES
        )

    def flush(self) -> None:
        self.file.flush()
        if self._forgiving.error:
            raise self._forgiving.error

    def close(self) -> None:
        self.file.close()
        self._raw.close()


class DurableFile:
    """Two hidden copies take turns: one is changed while `path` is a link to the other.

    HDF5 has no journal, so a kill during a flush can ruin a file, and its SWMR mode leaves a flag
    that stops ordinary readers. Here the file at `path` is never one that is being written.
    """

    def __init__(self, path: Path) -> None:
        remove_working_copies(path)
        self._path = path
        self._copies = [_Copy(name) for name in _working_names(path)[:2]]
        self._owed: Change | None = None
        self._half_done = False

    def commit(self, change: Change) -> None:
        """Shows `change` at `path`, whole or not at all. It is called once for each copy."""
        if self._half_done:
            # Ctrl-C or a full disk broke off an earlier commit. The one before it stands.
            return
        self._half_done = True
        hidden = self._copies[0]
        if self._owed is not None:
            self._owed(hidden.file)
        change(hidden.file)
        hidden.flush()
        self._publish(hidden.path)
        self._copies.reverse()
        self._owed = change
        self._half_done = False

    def close(self) -> None:
        """Leaves `path` as the last commit made it, and nothing beside it."""
        remove_working_copies(self._path)
        for copy in self._copies:
            copy.close()

    def _publish(self, copy: Path) -> None:
        link = _working_names(self._path)[2]
        try:
            os.link(copy, link)
        except OSError:
            # FAT and some network file systems have no hard links.
            shutil.copyfile(copy, link)
        link.replace(self._path)


def remove_working_copies(path: Path) -> None:
    """Removes what a killed writer left beside `path`."""
    for name in _working_names(path):
        name.unlink(missing_ok=True)


def is_being_written(path: Path) -> bool:
    """A writer's lock ends with it, unlike its files."""
    for name in _working_names(path)[:2]:
        try:
            with name.open("rb") as copy:
                fcntl.flock(copy, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except OSError:
            continue
    return False


def _working_names(path: Path) -> list[Path]:
    return [path.with_name(f".{path.name}.{ending}") for ending in ("a", "b", "next")]
