"""Cuts a stream of sound at its pauses, and keeps the pieces that are as long as one word."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16_000
FRAME = 160

# Durations in frames of 10 ms. A pause is longer than the silence inside "magnet" or "grab".
PAUSE = 30
SHORTEST_WORD, LONGEST_WORD = 12, 130
MARGIN = 20
REMEMBERED = 250

# A frame is loud if its power is this many times the background's, and this share of the peak's.
ABOVE_BACKGROUND = 4.0
SHARE_OF_PEAK = 1e-3
# About the power of the last bit of a 16-bit recording.
_LEAST_BACKGROUND = 1e-10
# 200 to 6,800 Hz: without hum and rumble, and no higher than the recogniser hears.
_SPEECH_BAND = slice(2, 69)
# Most noise is low, and would hide an "s". So high frequencies count more, up to 2 kHz.
_EMPHASIS = np.minimum(np.fft.rfftfreq(FRAME, 1 / RATE)[_SPEECH_BAND] / 2000, 1.0)
_WINDOW = np.hanning(FRAME)


@dataclass(frozen=True)
class Utterance:
    """`samples` include a margin on either side. `end` is in seconds, without the margin."""

    samples: Samples
    end: float


class Utterances:
    """Levels count against the background, so the microphone's gain does not matter."""

    def __init__(self) -> None:
        self._left_over: Samples = np.zeros(0, np.float32)
        self._frames: deque[Samples] = deque(maxlen=REMEMBERED)
        self._powers: deque[float] = deque(maxlen=REMEMBERED)
        self._count = 0
        self._undecided = 0

    def feed(self, samples: Samples) -> list[Utterance]:
        """The utterances that these samples complete, however the stream is cut into calls."""
        stream = np.concatenate([self._left_over, samples])
        whole = len(stream) // FRAME * FRAME
        self._left_over = stream[whole:]
        found = []
        for frame in stream[:whole].reshape(-1, FRAME):
            self._frames.append(frame)
            self._powers.append(_power(frame))
            self._count += 1
            self._undecided = min(self._undecided + 1, REMEMBERED)
            found += self._completed(PAUSE)
        return found

    def finish(self) -> list[Utterance]:
        """The utterance that the end of the stream cuts short, if there is one."""
        return self._completed(0) if self._undecided else []

    def _completed(self, pause: int) -> list[Utterance]:
        powers = np.array(self._powers)
        decided = len(powers) - self._undecided
        background = max(np.sort(powers)[len(powers) // 10], _LEAST_BACKGROUND)
        threshold = max(ABOVE_BACKGROUND * background, SHARE_OF_PEAK * powers[decided:].max())
        loud = decided + np.flatnonzero(powers[decided:] > threshold)
        if not len(loud) or len(powers) - loud[-1] <= pause:
            return []
        self._undecided = 0
        first, end = int(loud[0]), int(loud[-1]) + 1
        if len(loud) < SHORTEST_WORD or end - first > LONGEST_WORD:
            return []
        frames = list(self._frames)[max(first - MARGIN, 0) : end + MARGIN]
        forgotten = self._count - len(powers)
        return [Utterance(np.concatenate(frames), (forgotten + end) * FRAME / RATE)]


def _power(frame: Samples) -> float:
    spectrum = np.fft.rfft((frame - frame.mean()) * _WINDOW)[_SPEECH_BAND] * _EMPHASIS
    return float(np.vdot(spectrum, spectrum).real) / FRAME**2
