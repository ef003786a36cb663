"""How a process of ours ends."""

import signal
import sys
import traceback

from tandem_bringup.progress import say
from tandem_core.errors import InputError
from tandem_core.failures import explained

GOAL_MET = 0
GOAL_MISSED = 1
BAD_INPUT = 2
OUR_FAULT = 3


def report_failure(error: Exception) -> int:
    """Tell the user what went wrong, and return the exit status."""
    if known := explained(error):
        say(str(known))
        return BAD_INPUT if isinstance(known, InputError) else OUR_FAULT
    traceback.print_exception(error)
    say("this is a fault in Tandem, not in your input")
    return OUR_FAULT


def cause_of(error: Exception) -> str:
    return str(explained(error) or f"{type(error).__name__}: {error}")


def cause_of_crash(crash: signal.Signals) -> str:
    """For a process that is about to end by this signal."""
    complaints = sys.modules.get("tandem_sim.gazebo.complaints")
    diverged = complaints and complaints.divergence()
    return str(diverged or f"native code crashed with {crash.name}")
