"""What Gazebo says only on standard error: that its physics has diverged.

C's `stderr` gets a buffer of ours. Each line still goes out at once, but stays there to be read.
"""

import ctypes
import re
from functools import cache

from tandem_sim.divergence import Diverged

_BUFFER_BYTES = 1024
_LINE_BUFFERED = 1
_RESET = re.compile(rb"model '([^']*)' have invalid poses")
_ABORT = b"ODE INTERNAL ERROR"


@cache
def _buffer() -> int:
    """Its address. It is never freed, as C may write until the process is gone."""
    libc = ctypes.CDLL(None)
    libc.calloc.restype = ctypes.c_void_p
    address = int(libc.calloc(_BUFFER_BYTES, 1))
    stream = ctypes.c_void_p.in_dll(libc, "stderr")
    libc.setvbuf(stream, ctypes.c_void_p(address), _LINE_BUFFERED, ctypes.c_size_t(_BUFFER_BYTES))
    return address


def listen() -> None:
    """From now on, and forgetting what came before."""
    ctypes.memset(_buffer(), 0, _BUFFER_BYTES)


def divergence() -> Diverged | None:
    """If the last complaint was of one. It is told only once."""
    said = ctypes.string_at(_buffer(), _BUFFER_BYTES)
    if not (reset := _RESET.search(said)) and _ABORT not in said:
        return None
    listen()
    return Diverged(reset[1].decode(errors="replace") if reset else None)
