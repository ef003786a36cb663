"""Find micromamba, or install it with nothing but Python."""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from environment.layout import PINS, Layout, SetupError
from environment.steps import Step, complete, run_logged

CHANNEL = ("--override-channels", "--channel", "conda-forge")
MICROMAMBA = "micromamba==2.9.0"

INSTALL_WITH_RATTLER = """
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main(spec, prefix):
    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)

asyncio.run(main(*sys.argv[1:]))
os._exit(0)  # rattler's threads can crash the interpreter's shutdown.
"""


def find_micromamba(layout: Layout) -> list[str]:
    """The command that runs micromamba: the user's own, with its package cache, or else ours."""
    users = _users_micromamba()
    if users:
        return [users]
    folder = layout.home / "micromamba"
    complete([Step(folder / "done", MICROMAMBA, lambda: _install(folder))], folder / "lock")
    return [str(folder / "env" / "bin" / "micromamba"), f"--root-prefix={folder / 'root'}"]


def check_installer(layout: Layout) -> None:
    """Raises if there is no micromamba, and nothing to fetch one with."""
    if not (_users_micromamba() or os.path.lexists(layout.home / "micromamba" / "done")):
        _pip()


def _users_micromamba() -> str | None:
    program = shutil.which("micromamba")
    return program if program and _major_version(program) >= 2 else None


def _major_version(program: str) -> int:
    answer = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    major = answer.stdout.partition(".")[0]
    return int(major) if major.isdigit() else 0


def _install(folder: Path) -> None:
    rattler, prefix = folder / "rattler", folder / "env"
    for unfinished in (rattler, prefix):
        shutil.rmtree(unfinished, ignore_errors=True)
    install = ["install", "--no-deps", "--require-hashes", f"--target={rattler}"]
    command = [*_pip(), *install, "-r", str(PINS / "bootstrap.txt")]
    run_logged("fetching the installer", command, folder / "pip.log")
    run_logged(
        "installing micromamba",
        [sys.executable, "-c", INSTALL_WITH_RATTLER, MICROMAMBA, prefix],
        folder / "rattler.log",
        {**os.environ, "PYTHONPATH": str(rattler), "RATTLER_CACHE_DIR": str(folder / "cache")},
    )


def _pip() -> list[str]:
    """pip as installed, or run straight from the wheel that Python keeps for new venvs."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    folders = [
        Path(os.__file__).parent / "ensurepip" / "_bundled",
        Path("/usr/share/python-wheels"),
    ]
    for folder in folders:
        for wheel in folder.glob("pip-*.whl"):
            return [sys.executable, str(wheel / "pip")]
    if shutil.which("uv"):
        return ["uv", "--system-certs", "pip"]
    raise SetupError(
        f"{sys.executable} comes without pip and ensurepip. Install your system's python3-pip "
        "package or, without root, put micromamba or uv (one file each) on your PATH"
    )
