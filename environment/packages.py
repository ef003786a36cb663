"""Install the pinned conda and PyPI packages."""

from __future__ import annotations

import os
import platform
import shutil
from pathlib import Path

from environment.layout import PINS, Layout, SetupError, requirement_lines
from environment.micromamba import CHANNEL, find_micromamba
from environment.steps import Step, run_logged
from environment.variables import record_activation, without_foreign_software

# That of the pinned sysroot_linux-64.
OLDEST_GLIBC = (2, 34)


def environment_steps(layout: Layout) -> list[Step]:
    # Stamps lie inside the environment, so that deleting it is enough to start afresh.
    return [
        Step(layout.prefix / ".conda.done", "installed", lambda: install_conda(layout)),
        Step(layout.prefix / ".pypi.done", "installed", lambda: install_pypi(layout)),
        Step(layout.prefix / ".pclick.done", "installed", lambda: install_pclick(layout)),
        Step(layout.prefix / ".activation.done", "recorded", lambda: record_activation(layout)),
    ]


def check_system() -> None:
    machine = f"{platform.system()} {platform.machine()}"
    if machine != "Linux x86_64":
        raise SetupError(f"the pinned packages are for Linux x86_64, and this is {machine}")
    library, version = platform.libc_ver()
    if library != "glibc" or tuple(map(int, version.split(".")[:2])) < OLDEST_GLIBC:
        needed = ".".join(map(str, OLDEST_GLIBC))
        found = f"{library} {version}".strip() or "another C library"
        raise SetupError(f"the pinned packages need glibc {needed} or newer, and here is {found}")
    if not shutil.which("bash", path=os.defpath):
        raise SetupError("the pinned packages need bash, and there is none in /bin or /usr/bin")


def install_conda(layout: Layout) -> None:
    check_system()
    # What an interrupted attempt downloaded stays in micromamba's cache; only links are redone.
    shutil.rmtree(layout.prefix, ignore_errors=True)
    pins = requirement_lines(PINS / "conda.txt")
    create = ["create", "--yes", f"--prefix={layout.prefix}", *CHANNEL, *pins]
    run_logged(
        f"installing Gazebo and its libraries ({len(pins)} packages, 5 GB) in {layout.root}",
        [*find_micromamba(layout), *create],
        layout.root / "conda.log",
        without_foreign_software(os.environ),
    )


def install_pypi(layout: Layout) -> None:
    pins = [(PINS / name).read_text() for name in ("pypi.txt", "pypi-data.txt")]
    (layout.root / "pypi.txt").write_text("".join(pins))
    # One package comes as source; the pinned setuptools builds it.
    options = ["--no-build-isolation", "-r", "pypi.txt"]
    _install(layout, layout.prefix, options, "installing ROS 2 and Python packages", "pypi.log")


def install_pclick(layout: Layout) -> None:
    shutil.rmtree(layout.pclick, ignore_errors=True)
    run_logged(
        "making an environment for pclick",
        [layout.prefix / "bin" / "python", "-m", "venv", "--without-pip", layout.pclick],
        layout.root / "pclick.log",
        without_foreign_software(os.environ),
    )
    options = ["-r", str(PINS / "pclick.txt")]
    _install(layout, layout.pclick, options, "installing pclick", "pclick.log")


def _install(layout: Layout, prefix: Path, options: list[str], title: str, log: str) -> None:
    variables = without_foreign_software(os.environ)
    # uv does not read pip's settings, and a user behind a mirror has usually set only those.
    if "PIP_INDEX_URL" in variables:
        variables.setdefault("UV_DEFAULT_INDEX", variables["PIP_INDEX_URL"])
    command = [f"{layout.prefix}/bin/uv", "pip", "install", "--system-certs"]
    command += [f"--python={prefix}/bin/python", "--no-deps", "--require-hashes", "--reinstall"]
    run_logged(title, [*command, *options], layout.root / log, variables)
