"""The recogniser as a process: 32-bit float samples in, a line for each command out."""

import os
import signal
import sys

import numpy as np

from tandem_haptics.speech import Recogniser

# 20 ms of sound.
_BLOCK_BYTES = 1280


def main() -> None:
    # When the client is gone there is nothing left to do or to say.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    recogniser = Recogniser()
    while len(block := sys.stdin.buffer.read(_BLOCK_BYTES)) == _BLOCK_BYTES:
        for heard in recogniser.feed(np.frombuffer(block, np.float32)):
            os.write(sys.stdout.fileno(), f"{heard.word}\n".encode())


if __name__ == "__main__":
    main()
