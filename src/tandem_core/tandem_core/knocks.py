"""The sound of parts that meet. It is a cue to the ear, not a model of the parts' acoustics."""

import math
import wave
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tandem_core.errors import InputError, suggestion
from tandem_core.whole_file import written_whole

RATE = 22_050
# A written track ends here, at 26 MB.
LONGEST_TRACK = 600.0

# Impact speeds in m/s. The ear hears ratios, so loudness grows with the speed's logarithm.
JUST_AUDIBLE_SPEED = 0.005
LOUDEST_SPEED = 1.0
JUST_AUDIBLE = 0.05

# The speed of sound along a bar, the root of Young's modulus over density, in m/s.
SOUND_SPEEDS = {
    "steel": 5050.0,
    "aluminium": 5100.0,
    "brass": 3450.0,
    "plastic": 1500.0,
    "wood": 4000.0,
    "rubber": 70.0,
}
# Thickness over length of the bar that stands for every part.
SLENDERNESS = 0.03
# Small loudspeakers give nothing lower, and higher is shrill.
LOWEST_PITCH, HIGHEST_PITCH = 120.0, 5000.0

KNOCK_SECONDS = 0.12
# The first bending modes of a free bar: frequency over the lowest, and our share of amplitude.
_MODES = ((1.0, 0.6), (2.756, 0.25), (5.404, 0.1))
_DECAY_SECONDS = 0.015
_FULL_SCALE = 32_767


def loudness(speed: float) -> float:
    """From 0 to 1, for an impact at `speed` in m/s."""
    if not speed >= JUST_AUDIBLE_SPEED:
        return 0.0
    share = math.log(speed / JUST_AUDIBLE_SPEED) / math.log(LOUDEST_SPEED / JUST_AUDIBLE_SPEED)
    return min(JUST_AUDIBLE + (1.0 - JUST_AUDIBLE) * share, 1.0)


def pitch(material: str, size: float) -> float:
    """In Hz, for a part whose longest side is `size` metres: a free bar's lowest bending mode."""
    if material not in SOUND_SPEEDS:
        raise InputError(f"no material is named '{material}'; {suggestion(material, SOUND_SPEEDS)}")
    if not size > 0.0:
        return HIGHEST_PITCH
    lowest_mode = 1.028 * SOUND_SPEEDS[material] * SLENDERNESS / size
    return min(max(lowest_mode, LOWEST_PITCH), HIGHEST_PITCH)


def knock(loudness: float, pitch: float) -> NDArray[np.float32]:
    """KNOCK_SECONDS of sound at RATE samples a second, between -1 and 1."""
    times = np.arange(round(KNOCK_SECONDS * RATE)) / RATE
    sound = np.zeros_like(times)
    for ratio, share in _MODES:
        if ratio * pitch < RATE / 2:
            envelope = share * np.exp(-ratio * times / _DECAY_SECONDS)
            sound += envelope * np.sin(math.tau * ratio * pitch * times)
    return (min(max(loudness, 0.0), 1.0) * sound).astype(np.float32)


def write_knocks(path: Path, knocks: Sequence[tuple[float, float, float]], seconds: float) -> None:
    """Write a run's sound as a mono 16-bit WAV file of `seconds`, or LONGEST_TRACK if less.

    Each knock is its time in seconds, its loudness and its pitch.
    """
    length = round(min(max(seconds, 0.0), LONGEST_TRACK) * RATE)
    by_second: dict[int, list[tuple[int, float, float]]] = {}
    for time, how_loud, how_high in knocks:
        if 0.0 <= time < LONGEST_TRACK:
            second, offset = divmod(round(time * RATE), RATE)
            by_second.setdefault(second, []).append((offset, how_loud, how_high))

    with written_whole(path, durably=False) as unfinished, wave.open(str(unfinished), "wb") as file:
        file.setparams((1, 2, RATE, length, "NONE", ""))
        # This second, and the next for the knocks that ring on into it.
        mix = np.zeros(2 * RATE)
        for second, start in enumerate(range(0, length, RATE)):
            for offset, how_loud, how_high in by_second.get(second, ()):
                sound = knock(how_loud, how_high)
                mix[offset : offset + len(sound)] += sound
            finished = np.clip(mix[: min(RATE, length - start)], -1.0, 1.0)
            file.writeframesraw(np.round(finished * _FULL_SCALE).astype(np.int16).tobytes())
            mix = np.concatenate([mix[RATE:], np.zeros(RATE)])
