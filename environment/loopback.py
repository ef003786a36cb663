"""Bring up a new network namespace's loopback interface, then become the given command."""

import fcntl
import os
import socket
import struct
import sys

# From linux/sockios.h and linux/if.h.
SIOCGIFFLAGS = 0x8913
SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1
INTERFACE_REQUEST = struct.Struct("16sH22x")


def is_up() -> bool:
    try:
        with socket.socket() as handle:
            answer = fcntl.ioctl(handle, SIOCGIFFLAGS, INTERFACE_REQUEST.pack(b"lo", 0))
    except OSError:
        return False
    return bool(INTERFACE_REQUEST.unpack(answer)[1] & IFF_UP)


if __name__ == "__main__":
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, INTERFACE_REQUEST.pack(b"lo", IFF_UP))
    os.execvp(sys.argv[1], sys.argv[1:])
