"""Set up whatever is missing, then become the command that was asked for."""

from __future__ import annotations

import os
import signal
import sys
from typing import NoReturn

from environment.layout import CHECKOUT, Layout, SetupError
from environment.packages import environment_steps
from environment.steps import complete
from environment.workspace import Workspace, check_checkout

BAD_INPUT = 2
OUR_FAULT = 3


def main(arguments: list[str]) -> int:
    """Returns only on failure, or from the doctor."""
    if arguments == ["exec"]:
        print("usage: tandem exec COMMAND...", file=sys.stderr)
        return BAD_INPUT
    signal.signal(signal.SIGTERM, _stop)
    try:
        if arguments[:1] == ["doctor"]:
            from environment import doctor

            return doctor.main(arguments[1:])
        variables = set_up(Layout.find())
    except (SetupError, OSError) as error:
        return give_up(error)
    except KeyboardInterrupt:
        return interrupted()
    command = _command(arguments)
    # Python ignores these two, and a command would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, variables)
    except OSError as error:
        print(f"tandem: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return BAD_INPUT


def give_up(error: Exception) -> int:
    print(f"tandem: {error}", file=sys.stderr)
    print("tandem: set-up failed; the command `doctor` may tell more", file=sys.stderr)
    return OUR_FAULT


def interrupted() -> int:
    print("\ntandem: interrupted; run the command again to resume", file=sys.stderr)
    return 128 + signal.SIGINT


def set_up(layout: Layout) -> dict[str, str]:
    """Bring the environment and the build up to date, and return the variables to run with."""
    check_checkout()
    layout.claim()
    workspace = Workspace(layout)
    complete([*environment_steps(layout), *workspace.steps()], layout.root / "lock")
    return workspace.variables()


def _command(arguments: list[str]) -> list[str]:
    if arguments[:1] == ["exec"] and arguments[1] not in ("-h", "--help"):
        return arguments[1:]
    # -P keeps files in the user's folder from shadowing our imports.
    if arguments[:1] == ["test"]:
        return ["python", "-P", str(CHECKOUT / "environment" / "checks.py"), *arguments[1:]]
    return ["python", "-P", "-m", "tandem_bringup", *arguments]


def _stop(number: int, _frame: object) -> NoReturn:
    """Unwind, so that the running step's programs are ended too."""
    raise SystemExit(128 + number)
