"""./tandem test: lint, format, types, layers, then the tests. Arguments go to pytest."""

from __future__ import annotations

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
STATIC_CHECKS = {
    "lint": ["ruff", "check"],
    "format": ["ruff", "format", "--check"],
    "types": ["mypy"],
    "layers": ["lint-imports"],
}
# The tests of a file share their runs, and each run needs about 1 GB.
PARALLEL = ["--numprocesses=auto", "--maxprocesses=2", "--dist=loadfile"]
USAGE = """usage: ./tandem test [--all | PYTEST ARGUMENTS...]

Checks lint, format, types and layers, then runs the tests. --all adds those marked long.
For tests alone: ./tandem exec pytest ..."""


def main(arguments: list[str]) -> int:
    if arguments in (["-h"], ["--help"]):
        print(USAGE)
        return 0
    failed = [name for name, command in STATIC_CHECKS.items() if not _passes(name, command)]
    if importlib.util.find_spec("launch_testing") is None:
        _say(
            "launch_testing cannot be imported, so the launch tests are skipped; "
            "the same checks run through --processes (see docs/ros.md)"
        )
    chosen = [*PARALLEL, "-m", "not long"]
    if arguments == ["--all"]:
        arguments, chosen = [], PARALLEL
    # Paths among the arguments are relative to where the user stands.
    folder = Path.cwd() if arguments and CHECKOUT in Path.cwd().parents else CHECKOUT
    if not _passes("tests", ["pytest", *(arguments or chosen)], folder):
        failed.append("tests")
    if failed:
        _say(f"failed: {', '.join(failed)}")
    return 1 if failed else 0


def _passes(name: str, command: list[str], folder: Path = CHECKOUT) -> bool:
    _say(name)
    return subprocess.run(command, cwd=folder, check=False).returncode == os.EX_OK


def _say(text: str) -> None:
    print(f"tandem: {text}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
