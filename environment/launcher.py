"""Set up whatever is missing, then become the command that was asked for."""

from __future__ import annotations

import os
import signal
import sys
from typing import NoReturn

from environment.layout import CHECKOUT, Layout, SetupError
from environment.packages import install_conda, install_pclick, install_pypi
from environment.steps import Step, complete
from environment.variables import record_activation
from environment.workspace import Workspace

BAD_INPUT = 2
OUR_FAULT = 3


def main(arguments: list[str]) -> int:
    """Returns only on failure."""
    if arguments == ["exec"]:
        print("usage: ./tandem exec COMMAND...", file=sys.stderr)
        return BAD_INPUT
    signal.signal(signal.SIGTERM, _stop)
    try:
        variables = set_up(Layout.find())
    except (SetupError, OSError) as error:
        print(f"tandem: {error}", file=sys.stderr)
        return OUR_FAULT
    except KeyboardInterrupt:
        print("\ntandem: set-up interrupted; run the command again to resume", file=sys.stderr)
        return 128 + signal.SIGINT
    command = _command(arguments)
    # Python ignores these two, and a command would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, variables)
    except OSError as error:
        print(f"tandem: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return BAD_INPUT


def set_up(layout: Layout) -> dict[str, str]:
    """Bring the environment and the build up to date, and return the variables to run with."""
    if os.pathsep in str(CHECKOUT):
        raise SetupError(f"PYTHONPATH cannot hold '{CHECKOUT}'; move it to a path with no colon")
    workspace = Workspace(layout)
    # Stamps lie inside the environment, so that deleting it is enough to start afresh.
    steps = [
        Step(layout.prefix / ".conda.done", "installed", lambda: install_conda(layout)),
        Step(layout.prefix / ".pypi.done", "installed", lambda: install_pypi(layout)),
        Step(layout.prefix / ".pclick.done", "installed", lambda: install_pclick(layout)),
        Step(layout.prefix / ".activation.done", "recorded", lambda: record_activation(layout)),
        *workspace.steps(),
    ]
    complete(steps, layout.root / "lock")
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
