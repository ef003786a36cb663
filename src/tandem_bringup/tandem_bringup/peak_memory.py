"""The most memory that this process has held."""

from pathlib import Path


def peak_mb() -> float:
    """Resident. The peak that `getrusage` gives would start from that of the parent process."""
    status = Path("/proc/self/status").read_bytes()
    return int(status.partition(b"VmHWM:")[2].split()[0]) * 1024 / 1e6
