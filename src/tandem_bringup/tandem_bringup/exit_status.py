"""How a process of ours ends."""

import traceback

from tandem_bringup.progress import say
from tandem_core.errors import InputError, RunError

GOAL_MET = 0
GOAL_MISSED = 1
BAD_INPUT = 2
OUR_FAULT = 3


def report_failure(error: Exception) -> int:
    """Tell the user what went wrong, and return the exit status."""
    if isinstance(error, InputError | RunError):
        say(str(error))
        return BAD_INPUT if isinstance(error, InputError) else OUR_FAULT
    traceback.print_exception(error)
    say("this is a fault in Tandem, not in your input")
    return OUR_FAULT
