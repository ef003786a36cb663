"""What was learned from motion capture, and its file: a versioned .npz without pickles."""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.text_file import require_file
from tandem_core.whole_file import written_whole
from tandem_human.handling.graph import PRIMITIVES
from tandem_human.handling.primitive import Primitive
from tandem_human.motion.phase_network import PhaseNetwork

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "data" / "motion.npz"
# Seconds between the frames of every stored movement.
FRAME_TIME = 0.04
MAX_UNPACKED_BYTES = 256 * 2**20

# Letters stand for sizes that training chooses. Each has one value within a group of arrays.
_PRIMITIVE_SHAPES = {
    "mean": (8, 44),
    "components": ("d", 8, 44),
    "shares": ("g",),
    "centres": ("g", "d"),
    "spreads": ("g", "d", "d"),
    "captured": ("n", 43),
}
_SHAPES: dict[str, Mapping[str, tuple[int | str, ...]]] = {
    "walk/": {"first": (4, 25, 64), "second": (4, 65, 64), "third": (4, 65, 38)},
    "": {
        "gait_speeds": (2,),
        "idle": (26,),
        "sway": ("m", 26),
        "sway_periods": ("m",),
        **{name: (name, 67) for name in ("sit_down", "stand_up", "get_up_front", "get_up_back")},
    },
    **{f"{name}/": _PRIMITIVE_SHAPES for name in PRIMITIVES},
}


@dataclass(frozen=True, eq=False)
class MotionModel:
    """All for the reference body. A movement has a row a frame: the root, then 16 quaternions."""

    walk: PhaseNetwork
    primitives: dict[str, Primitive]
    # The slowest and fastest walk seen, in metres per second.
    gait_speeds: Array
    # The upper angles of someone standing, and their main ways of swaying, each with its period.
    idle: Array
    sway: Array
    sway_periods: Array
    sit_down: Array
    stand_up: Array
    get_up_front: Array
    get_up_back: Array

    def arrays(self) -> dict[str, Array]:
        parts = {"walk": self.walk, **self.primitives}
        return {name: getattr(self, name) for name in _SHAPES[""]} | {
            f"{prefix}/{field.name}": getattr(part, field.name)
            for prefix, part in parts.items()
            for field in fields(part)  # type: ignore[arg-type]
        }

    def save(self, path: Path) -> None:
        """A file that is already there is replaced only by a whole new one."""
        arrays = {name: array.astype("f4") for name, array in self.arrays().items()}
        try:
            with written_whole(path) as unfinished, unfinished.open("wb") as file:
                np.savez_compressed(
                    file, allow_pickle=False, format_version=FORMAT_VERSION, **arrays
                )
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", path) from None


@cache
def load_model(path: Path = SHIPPED) -> MotionModel:
    require_file(path, MAX_UNPACKED_BYTES)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it holds more than {MAX_UNPACKED_BYTES >> 20} MB")
        with np.load(path, allow_pickle=False) as stored:
            if (version := int(stored["format_version"])) != FORMAT_VERSION:
                raise InputError(f"has format {version}; this Tandem reads {FORMAT_VERSION}", path)
            groups = {prefix: _group(stored, prefix) for prefix in _SHAPES}
    except InputError:
        raise
    # Each of the archive's compressions has errors of its own, and an array may claim any size.
    except Exception as error:
        raise InputError(f"is not a motion model: {error}", path) from None
    primitives = {name: Primitive(**groups[f"{name}/"]) for name in PRIMITIVES}
    return MotionModel(PhaseNetwork(**groups["walk/"]), primitives, **groups[""])


def _group(stored: Mapping[str, Array], prefix: str) -> dict[str, Array]:
    """Compiled code checks no bounds, so every shape is checked here."""
    sizes: dict[str, int] = {}
    arrays = {name: stored[prefix + name].astype(float, order="C") for name in _SHAPES[prefix]}
    for (name, wanted), array in zip(_SHAPES[prefix].items(), arrays.values(), strict=True):
        shape = tuple(
            sizes.setdefault(size, found) if isinstance(size, str) else size
            for size, found in zip(wanted, array.shape, strict=False)
        )
        if (len(wanted), shape) != (array.ndim, array.shape) or not array.size:
            raise ValueError(f"{prefix}{name} has the shape {array.shape}")
        if not np.isfinite(array).all():
            raise ValueError(f"{prefix}{name} holds numbers that are not finite")
    return arrays
