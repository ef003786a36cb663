"""Bring up a new network namespace's loopback interface, then become the given command."""

import fcntl
import os
import socket
import struct
import sys

# From linux/sockios.h and linux/if.h.
SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1
INTERFACE_REQUEST = struct.Struct("16sH22x")

if __name__ == "__main__":
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, INTERFACE_REQUEST.pack(b"lo", IFF_UP))
    os.execvp(sys.argv[1], sys.argv[1:])
