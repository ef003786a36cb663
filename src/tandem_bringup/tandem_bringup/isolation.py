"""Keep runs that are started side by side from hearing each other."""

import fcntl
import os
import random
import re
import socket
import struct
import time
from contextlib import suppress
from pathlib import Path

from tandem_core.errors import InputError, RunError

SHARED_MEMORY = Path("/dev/shm")
# Domain 0 is everybody's default, and ports above those of domain 101 are Linux's ephemeral ones.
FREE_DOMAINS = range(1, 102)
HIGHEST_DOMAIN = 232
# DDS gives domain d the 250 ports from 7400 + 250 d. Participants take theirs from the tenth on.
PORT_BASE = 7400
PORTS_PER_DOMAIN = 250
FIRST_PARTICIPANT_PORTS = range(10, 20)
# Linux's struct flock: type, whence, start, length, pid.
FLOCK = struct.Struct("hhqqi4x")
# Fast DDS creates a lock file just before it locks it, so a young one may be in use.
LEFTOVER_AGE = 60.0


class Domain:
    """A ROS domain that no other run uses, until `release` or the end of this process.

    The claim is a lock on one byte of the shared memory folder itself. That needs no file, ends
    with its holder, and reaches across network namespaces, as Fast DDS's shared memory does.
    """

    def __init__(self, wanted: int | None) -> None:
        self.wanted = wanted
        self._folder = os.open(SHARED_MEMORY if SHARED_MEMORY.is_dir() else "/", os.O_RDONLY)
        self.id = self._choose()
        remove_leftovers(self.id)

    def release(self) -> None:
        os.close(self._folder)

    def describe(self) -> str:
        if self.wanted in (None, self.id):
            return f"ROS_DOMAIN_ID={self.id}"
        return f"ROS_DOMAIN_ID={self.id}, because another run is using domain {self.wanted}"

    def _choose(self) -> int:
        if self.wanted is not None and self._claim(self.wanted):
            return self.wanted
        for domain in random.SystemRandom().sample(FREE_DOMAINS, len(FREE_DOMAINS)):
            if _silent(domain) and self._claim(domain):
                return domain
        raise RunError(f"all {len(FREE_DOMAINS)} ROS domains are in use")

    def _claim(self, domain: int) -> bool:
        # A folder takes only shared locks, so take one and then ask whether anybody else has one.
        self._lock(fcntl.F_OFD_SETLK, fcntl.F_RDLCK, domain)
        if self._lock(fcntl.F_OFD_GETLK, fcntl.F_WRLCK, domain) == fcntl.F_UNLCK:
            return True
        self._lock(fcntl.F_OFD_SETLK, fcntl.F_UNLCK, domain)
        return False

    def _lock(self, command: int, kind: int, byte: int) -> int:
        answer = fcntl.fcntl(self._folder, command, FLOCK.pack(kind, os.SEEK_SET, byte, 1, 0))
        return int(FLOCK.unpack(answer)[0])


def users_domain() -> int | None:
    text = os.environ.get("ROS_DOMAIN_ID", "").strip()
    if not text:
        return None
    if not re.fullmatch(r"[0-9]{1,3}", text) or int(text) > HIGHEST_DOMAIN:
        raise InputError(f"ROS_DOMAIN_ID is '{text}'; domains are 0 to {HIGHEST_DOMAIN}")
    return int(text)


def remove_leftovers(domain: int, folder: Path = SHARED_MEMORY) -> None:
    """Delete the shared memory that this user's killed Fast DDS processes left behind."""
    ports = range(_first_port(domain), _first_port(domain + 1))
    for lock_file in folder.glob("fastdds_*_[es]l"):
        name = lock_file.name[: -len("_el")]
        port = re.fullmatch(r"fastdds_port(\d+)", name)
        if port and int(port[1]) not in ports:
            continue  # A run in that domain may be reopening it just now.
        with suppress(OSError), lock_file.open() as file:
            status = os.fstat(file.fileno())
            if status.st_uid == os.getuid() and time.time() - status.st_mtime > LEFTOVER_AGE:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for leftover in (name, f"sem.{name}_mutex", lock_file.name):
                    (folder / leftover).unlink(missing_ok=True)


def _first_port(domain: int) -> int:
    return PORT_BASE + PORTS_PER_DOMAIN * domain


def _silent(domain: int) -> bool:
    """Whether no ROS program, ours or not, listens in this domain."""
    for offset in FIRST_PARTICIPANT_PORTS:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            try:
                probe.bind(("127.0.0.1", _first_port(domain) + offset))
            except OSError:
                return False
    return True
