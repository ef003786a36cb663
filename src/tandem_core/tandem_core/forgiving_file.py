"""A file for HDF5 to write to, which survives a full disk."""

import os
from typing import Any


class ForgivingFile:
    """It keeps its first `error` to itself, and what comes after that in memory.

    HDF5 cannot close a file once a write has failed, and crashes at the exit.
    """

    def __init__(self, file: Any) -> None:
        self._descriptor = file.fileno()
        self._position = self._end = 0
        self._unwritten: list[tuple[int, bytes]] = []
        self.error: OSError | None = None

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = offset + (0, self._position, self._end)[whence]
        return self._position

    def tell(self) -> int:
        return self._position

    def read(self, size: int) -> bytes:
        start = self._position
        data = bytearray(os.pread(self._descriptor, size, start).ljust(size, b"\0"))
        for at, piece in self._unwritten:
            first, last = max(at, start), min(at + len(piece), start + size)
            if first < last:
                data[first - start : last - start] = piece[first - at : last - at]
        self._position += size
        return bytes(data)

    def write(self, data: memoryview) -> int:
        piece, written = bytes(data), 0
        try:
            while not self.error and written < len(piece):
                written += os.pwrite(self._descriptor, piece[written:], self._position + written)
        except OSError as error:
            self.error = error
        if self.error:
            self._unwritten.append((self._position, piece))
        self._position += len(piece)
        self._end = max(self._end, self._position)
        return len(piece)

    def truncate(self, size: int) -> None:
        try:
            os.ftruncate(self._descriptor, size)
        except OSError as error:
            self.error = self.error or error

    def flush(self) -> None:
        """Nothing is buffered."""
