"""Starts a headless browser, in which the page renders a film."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tandem_core.errors import InputError

BROWSER_VARIABLE = "TANDEM_BROWSER"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# It renders on the processor, and calls nobody.
FLAGS = (
    *("--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-first-run", "--disable-quic"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


def find_browser() -> str | None:
    names = [os.environ[BROWSER_VARIABLE]] if os.environ.get(BROWSER_VARIABLE) else _NAMES
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def headless_browser(address: str) -> Iterator[subprocess.Popen[bytes]]:
    if (program := find_browser()) is None:
        raise InputError(
            f"--export needs Chromium or Chrome, on the PATH or named in {BROWSER_VARIABLE}; "
            "without one, export from the replay's page"
        )
    with tempfile.TemporaryDirectory(prefix="tandem-browser-", ignore_cleanup_errors=True) as home:
        # It does not start as root with its sandbox.
        flags = [
            *FLAGS,
            f"--user-data-dir={home}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ]
        browser = subprocess.Popen(
            [program, "--headless", *flags, address],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            yield browser
        finally:
            with suppress(ProcessLookupError):
                os.killpg(browser.pid, signal.SIGKILL)
            browser.wait()
