"""What was learned from motion capture, and its file: a versioned .npz without pickles."""

import zipfile
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "data" / "motion.npz"
# Seconds between the frames of every stored or generated movement.
FRAME_TIME = 0.04

_HARMONICS = np.arange(1, 5) * 2 * np.pi
# The parts of a gait row. Each foot has the ankle's x and y, the sole's height and its pitch.
GAIT_ROOT, GAIT_FEET, GAIT_TURNS = slice(0, 3), slice(3, 11), slice(11, 75)


def gait_features(phase: float | Array, speed: float | Array) -> Array:
    """A Fourier series in the phase, and the same again times the speed.

    The phase runs from 0 to 1 between two strikes of the left heel.
    """
    angles = np.asarray(phase)[..., None] * _HARMONICS
    series = np.concatenate([np.ones_like(angles[..., :1]), np.cos(angles), np.sin(angles)], -1)
    return np.concatenate([series, series * np.asarray(speed)[..., None]], -1)


@dataclass(frozen=True)
class MotionModel:
    """All for the reference body. A movement has a row a frame: the root, then 16 quaternions."""

    # Takes `gait_features` to a gait row.
    gait: Array
    # The slowest and fastest walk seen, in metres per second.
    gait_speeds: Array
    # (k, b) of stride = k * speed ** b, the distance from one left step to the next.
    stride_law: Array
    # The mean turns of someone standing, and their main ways of swaying, each with its period.
    idle: Array
    sway: Array
    sway_periods: Array
    sit_down: Array
    stand_up: Array
    get_up_front: Array
    get_up_back: Array

    def stride(self, speed: float) -> float:
        return float(self.stride_law[0] * speed ** self.stride_law[1])

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name).astype("f4") for field in fields(self)}
        try:
            with path.open("wb") as file:
                np.savez_compressed(file, format_version=FORMAT_VERSION, **arrays)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", path) from None


@cache
def load_model(path: Path = SHIPPED) -> MotionModel:
    try:
        with np.load(path, allow_pickle=False) as stored:
            if (version := int(stored["format_version"])) != FORMAT_VERSION:
                raise InputError(f"has format {version}; this Tandem reads {FORMAT_VERSION}", path)
            return MotionModel(*(stored[field.name].astype(float) for field in fields(MotionModel)))
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"is not a motion model: {error}", path) from None
