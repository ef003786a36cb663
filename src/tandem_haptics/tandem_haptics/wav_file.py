"""WAV files as recorders and editors save them."""

import io
import re
import struct
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.io import wavfile
from scipy.signal import resample_poly

from tandem_core.errors import InputError
from tandem_core.text_file import read_bytes

LARGEST_BYTES = 128_000_000
LONGEST_SECONDS = 600
LOWEST_RATE, HIGHEST_RATE = 8_000, 384_000

_ADVICE = "save it as a WAV file with PCM or float samples"


def read_wav(file: Path, rate: int) -> NDArray[np.float32]:
    """The sound as one channel of `rate` samples a second, with its peak at about 1."""
    own_rate, frames = _parse(read_bytes(file, LARGEST_BYTES), file)
    if not LOWEST_RATE <= own_rate <= HIGHEST_RATE:
        limits = f"{LOWEST_RATE:,} to {HIGHEST_RATE:,}"
        raise InputError(f"has {own_rate:,} samples a second; speech needs {limits}", file)
    if not frames.size:
        raise InputError("holds no sound, or its recording was not finished", file)
    if (seconds := len(frames) / own_rate) > LONGEST_SECONDS:
        raise InputError(f"lasts {seconds:.1f} s; the limit is {LONGEST_SECONDS} s", file)

    with np.errstate(all="ignore"):
        sound = _mono(frames.reshape(len(frames), -1))
        peak = np.abs(sound).max()
    if not np.isfinite(peak):
        raise InputError("is damaged: it holds samples that are not finite", file)
    if peak:
        sound /= peak
    # An odd rate's exact ratio would take a filter of millions of taps.
    ratio = Fraction(rate, own_rate).limit_denominator(2000)
    return np.asarray(resample_poly(sound, ratio.numerator, ratio.denominator), np.float32)


def _parse(data: bytes, file: Path) -> tuple[int, NDArray[np.generic]]:
    if data[:4] not in (b"RIFF", b"RIFX", b"RF64") or data[8:12] != b"WAVE":
        raise InputError(f"is not a WAV file; {_ADVICE}" if data else "is empty", file)
    try:
        with warnings.catch_warnings():
            # They are about tags, and about the lengths that a recorder on a pipe cannot know.
            warnings.simplefilter("ignore", wavfile.WavFileWarning)
            rate, frames = wavfile.read(io.BytesIO(data))
    except (ArithmeticError, TypeError, UnboundLocalError, ValueError, struct.error) as error:
        if encoding := re.match(r"Unknown wave file format: (\w+)", str(error)):
            raise InputError(f"is encoded as {encoding[1]}; {_ADVICE}", file) from None
        raise InputError("is damaged: it is cut short, or its header is wrong", file) from None
    return rate, frames


def _mono(frames: NDArray[np.generic]) -> NDArray[np.float32]:
    """The loudest channel, about zero. A mean would lose channels that are wired in antiphase."""
    powers = [channel.astype(np.float32).var() for channel in frames.T]
    sound = frames[:, np.argmax(powers)].astype(np.float32)
    sound -= sound.mean()
    return sound
