"""Opens HDF5 files, and turns what is wrong with one into an InputError."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import h5py

from tandem_core.errors import InputError
from tandem_core.text_file import require_file

MAX_DATASET_BYTES = 2**31
# h5py has no errors of its own. It raises the built-in one that is nearest to the library's.
_FAULTS = (OSError, RuntimeError, LookupError, ValueError, TypeError, AttributeError, OverflowError)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Around reads from an open file."""
    try:
        yield
    except _FAULTS as error:
        raise InputError(f"is damaged or incomplete: {error}", path) from None


def open_hdf5(path: Path, **options: object) -> h5py.File:
    require_file(path)
    try:
        return h5py.File(path, "r", locking=False, **options)
    except _FAULTS:
        raise InputError("is not an HDF5 file, or is cut short", path) from None


def open_stored(path: Path, kind: str, newest: int, what: str, **options: object) -> h5py.File:
    """A file of ours with the `format` `kind`. `what` says in words what that is."""
    with ExitStack() as stack, reading(path):
        file = stack.enter_context(open_hdf5(path, **options))
        if file.attrs.get("format") != kind:
            raise InputError(f"is not {what}", path)
        if (version := file.attrs.get("format_version", 1)) > newest:
            raise InputError(f"has format version {version}, which needs a newer Tandem", path)
        stack.pop_all()
    return file


def whole(dataset: h5py.Dataset) -> Any:
    """All its values. A small file can declare any number of them."""
    if dataset.nbytes > MAX_DATASET_BYTES:
        sizes = f"{dataset.nbytes:,} bytes; the limit is {MAX_DATASET_BYTES:,}"
        raise InputError(f"{dataset.name} is too large: {sizes}", dataset.file.filename)
    return dataset[()]
