"""The doctor's look at the machine, and at Tandem's own files."""

from __future__ import annotations

import os
import platform
import shutil
import sys
from pathlib import Path
from typing import Iterator

from environment import loopback
from environment.doctor.finding import FAULT, NOTE, OK, WARNING, Finding
from environment.layout import CHECKOUT, SetupError
from environment.packages import check_system
from environment.workspace import check_checkout

SHARED_MEMORY = Path("/dev/shm")
LEAST_MEMORY = 2e9
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def examine() -> Iterator[Finding]:
    yield _system()
    yield Finding("python", OK, f"{platform.python_version()}, at {sys.executable}")
    yield _files()
    yield _memory()
    yield _loopback()
    yield _shared_memory()
    yield _browser()


def _system() -> Finding:
    try:
        check_system()
    except SetupError as error:
        return Finding("system", FAULT, str(error))
    return Finding("system", OK, f"Linux x86_64 with {' '.join(platform.libc_ver())}")


def _files() -> Finding:
    try:
        check_checkout()
    except SetupError as error:
        return Finding("files", FAULT, str(error))
    return Finding("files", OK, f"in {CHECKOUT}, with examples in docs/examples")


def _memory() -> Finding:
    total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    size = f"{total / 1e9:.1f} GB"
    if total < LEAST_MEMORY:
        return Finding("memory", WARNING, f"{size}, and a run takes about 1 GB")
    return Finding("memory", OK, size)


def _loopback() -> Finding:
    if loopback.is_up():
        return Finding("loopback", OK, "up")
    return Finding("loopback", FAULT, "is down, and ROS and Gazebo talk over it: ip link set lo up")


def _shared_memory() -> Finding:
    if os.access(SHARED_MEMORY, os.W_OK):
        return Finding("shared_memory", OK, str(SHARED_MEMORY))
    return Finding("shared_memory", WARNING, f"cannot write to {SHARED_MEMORY}, which DDS uses")


def _browser() -> Finding:
    named = os.environ.get("TANDEM_BROWSER")
    found = next(filter(None, map(shutil.which, [named] if named else BROWSERS)), None)
    if found:
        return Finding("browser", OK, found)
    if named:
        return Finding("browser", WARNING, f"TANDEM_BROWSER names {named}, which is no program")
    return Finding("browser", NOTE, "no Chromium or Chrome; only replay --export needs one")
