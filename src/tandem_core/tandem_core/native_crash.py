"""Gets a last word in when native code ends the process, as DART does once physics diverges."""

import ctypes
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Protocol
from weakref import WeakSet

CRASHES = (signal.SIGABRT, signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE)
# Seconds. The crash may have left a lock held, on which the rescue would wait for ever.
PATIENCE = 20
_Handler = ctypes.CFUNCTYPE(None, ctypes.c_int)


class Closable(Protocol):
    def close(self) -> None: ...


_open_files: WeakSet[Closable] = WeakSet()
_answers: list[Callable[[signal.Signals], None]] = []


def close_on_abort(file: Closable) -> None:
    """After an abort the memory is still sound, so what it holds can be written out."""
    _open_files.add(file)


def on_native_crash(answer: Callable[[signal.Signals], None]) -> None:
    """`answer` may end or replace the process. If it returns, the crash takes its course."""
    _answers[:] = [answer]
    # Python's own handlers run between bytecodes, which a crashed thread never reaches again.
    for number in CRASHES:
        ctypes.CDLL(None).signal(int(number), _handler())


@cache
def _handler() -> object:
    return _Handler(_rescue)


def _rescue(number: int) -> None:
    for each in CRASHES:
        ctypes.CDLL(None).signal(int(each), None)
    signal.alarm(PATIENCE)
    try:
        for file in list(_open_files) if number == signal.SIGABRT else ():
            with suppress(Exception):
                file.close()
        _answers[0](signal.Signals(number))
    finally:
        os.kill(os.getpid(), number)
