"""A person's body as physics, sensors and scoring need it: rigid segments."""

from dataclasses import dataclass
from pathlib import Path

from tandem_core.frames import Array


@dataclass(frozen=True)
class Capsule:
    """All points within `radius` of the line from `start` to `end`, in the segment's frame."""

    start: tuple[float, float, float]
    end: tuple[float, float, float]
    radius: float


@dataclass(frozen=True)
class Surface:
    """An OBJ file with normals, in the segment's frame and at final size, in one colour."""

    mesh: Path
    color: str


@dataclass(frozen=True)
class Segment:
    """A rigid body part under its H-Anim segment name."""

    name: str
    mass: float
    capsules: tuple[Capsule, ...]
    surfaces: tuple[Surface, ...]


@dataclass(frozen=True)
class Figure:
    """One person. The first segment is the pelvis.

    `start_poses` has a row (x, y, z, qx, qy, qz, qw) per segment, in the world frame.
    """

    name: str
    segments: tuple[Segment, ...]
    start_poses: Array
