"""Mass, and how it is spread."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.world import Part
from tandem_geometry.solids import Solid, part_solids


@dataclass(frozen=True)
class Inertia:
    """Mass in kg, its centre, and the 3x3 tensor about that centre along the frame's axes."""

    mass: float
    center: Array
    tensor: Array

    def moved(self, pose: Array) -> "Inertia":
        """The same body, described in the frame in which its own has the 4x4 `pose`."""
        turn = pose[:3, :3]
        return Inertia(self.mass, turn @ self.center + pose[:3, 3], turn @ self.tensor @ turn.T)

    def __add__(self, other: "Inertia") -> "Inertia":
        mass = self.mass + other.mass
        if mass == 0:
            return self
        center = (self.mass * self.center + other.mass * other.center) / mass
        return Inertia(mass, center, self._about(center) + other._about(center))

    def made_solid(self) -> "Inertia":
        """With the little mass and size that a moving link needs, if its URDF gives it none."""
        if self.mass == 0:
            return Inertia(0.01, np.zeros(3), 1e-5 * np.eye(3))
        if np.linalg.eigvalsh(self.tensor)[0] > 1e-12:
            return self
        return Inertia(self.mass, self.center, self.tensor + 1e-4 * self.mass * np.eye(3))

    def _about(self, point: Array) -> Array:
        arm = self.center - point
        return np.asarray(self.tensor + self.mass * (arm @ arm * np.eye(3) - np.outer(arm, arm)))


MASSLESS = Inertia(0.0, np.zeros(3), np.zeros((3, 3)))


def uniform_inertia(solids: Sequence[Solid], mass: float) -> Inertia:
    """The inertia of `mass` spread evenly over the solids, decoration left out if it can be."""
    carrying = [solid for solid in solids if solid.solid] or solids
    fill = {"box": 1.0, "cylinder": np.pi / 4, "ellipsoid": np.pi / 6}
    # The mean square of each coordinate over a solid of unit size.
    spread = {"box": (1 / 12,) * 3, "cylinder": (1 / 16, 1 / 16, 1 / 12), "ellipsoid": (0.05,) * 3}
    volumes = np.array([fill[solid.kind] * np.prod(solid.size) for solid in carrying])
    total = MASSLESS
    for solid, share in zip(carrying, mass * volumes / volumes.sum(), strict=True):
        squares = np.square(solid.size) * spread[solid.kind]
        own = Inertia(float(share), np.zeros(3), share * np.diag(squares.sum() - squares))
        total += own.moved(solid.pose)
    return total


def part_inertia(part: Part) -> Inertia | None:
    """Of a loose object, in its own frame."""
    if part.mass is None:
        return None
    even = uniform_inertia(part_solids(part, np.eye(4)), part.mass)
    center = even.center if part.center_of_mass is None else np.array(part.center_of_mass)
    return Inertia(even.mass, center, np.diag(part.inertia) if part.inertia else even.tensor)
