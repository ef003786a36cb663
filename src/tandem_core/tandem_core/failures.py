"""Exceptions that are no fault in Tandem, in words for the user."""

import errno

from tandem_core.errors import InputError, RunError
from tandem_core.own_code import fault_of_tree_nodes

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def explained(error: BaseException) -> InputError | RunError | None:
    """None for a fault in Tandem, which needs its traceback."""
    if isinstance(error, InputError | RunError):
        return error
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return unwritable(error.filename or "a file, or standard output,", error)
    return fault_of_tree_nodes(error)


def unwritable(name: object, error: OSError) -> RunError:
    return RunError(f"{name} cannot be written: {error.strerror or error}")
