"""The parameters that are fitted, and the model that a choice of them stands for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.materials import FLOOR
from tandem_core.scenario.contact import ContactPair, SoftContact
from tandem_core.scenario.world import Part
from tandem_geometry.inertia import part_inertia
from tandem_geometry.solids import part_solids


@dataclass(frozen=True)
class Parameter:
    """It is searched between `low` and `high`, on a log scale where `low` is above zero.

    `spread` is a share of that range which changes the errors about as much as any other's does.
    """

    name: str
    unit: str
    meaning: str
    first: float
    low: float
    high: float
    spread: float

    def at(self, share: float) -> float:
        share = min(max(share, 0.0), 1.0)
        if self.low > 0:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + share * (self.high - self.low)

    @property
    def first_share(self) -> float:
        if self.low > 0:
            return math.log(self.first / self.low) / math.log(self.high / self.low)
        return (self.first - self.low) / (self.high - self.low)


_SHARED = (
    Parameter("friction", "", "Coulomb's coefficient on the floor", 0.3, 0.03, 1.5, 0.01),
    Parameter("inertia_factor", "", "times the stated moments of inertia", 1.0, 0.5, 2.2, 0.04),
    Parameter("size_factor", "", "times the stated size", 1.0, 0.94, 1.06, 0.05),
    Parameter("length_scale", "", "true lengths over recorded ones", 1.0, 0.96, 1.04, 0.07),
)
_CENTRE = tuple(
    Parameter(
        f"center_shift_{axis}", "", "of the centre of mass, in widths", 0.0, -0.05, 0.05, 0.04
    )
    for axis in "xyz"
)
PARAMETERS = {
    "gazebo": (*_SHARED, Parameter("restitution", "", "on the floor", 0.15, 0.0, 0.9, 0.04)),
    "mujoco": (
        *_SHARED,
        *_CENTRE,
        Parameter("rounding", "", "the radius of the edges, in widths", 0.03, 0.0, 0.12, 0.06),
        Parameter("stiffness", "1/s2", "of the contact", 5e5, 2e3, 2e7, 0.03),
        Parameter("damping_ratio", "", "of the contact", 0.8, 0.02, 5.0, 0.02),
        Parameter(
            "friction_damping", "1/s", "how fast friction stops a slip", 1500.0, 100.0, 2e4, 0.07
        ),
        Parameter("impedance", "", "at first touch", 0.06, 0.005, 0.95, 0.04),
        Parameter("softness", "", "one less the impedance at full depth", 0.15, 0.005, 0.7, 0.07),
        Parameter("depth", "m", "over which the impedance grows", 0.008, 0.0005, 0.03, 0.04),
    ),
}


def outline_of(part: Part) -> Array:
    return np.vstack([it.hull_points() for it in part_solids(part, np.eye(4))])


def width_of(part: Part) -> float:
    """Its longest side."""
    return float(np.ptp(outline_of(part), axis=0).max())


def values_at(engine: str, shares: Array) -> dict[str, float]:
    """Rounded as the model file has them."""
    pairs = zip(PARAMETERS[engine], shares.tolist(), strict=True)
    return {it.name: float(f"{it.at(share):.5g}") for it, share in pairs}


def fitted_part(stated: Part, values: Mapping[str, float]) -> Part:
    """Its mass stays, as a free body's motion does not show it."""
    inertia, factor = part_inertia(stated), values["size_factor"]
    assert inertia is not None

    def scaled(numbers: Array | tuple[float, ...], by: float) -> tuple[float, ...]:
        return tuple(float(f"{by * it:.5g}") for it in numbers)

    shapes = []
    for shape in stated.shapes:
        x, y, z = scaled((shape.pose.x, shape.pose.y, shape.pose.z), factor)
        pose = shape.pose.model_copy(update={"x": x, "y": y, "z": z})
        shapes.append(shape.model_copy(update={"size": scaled(shape.size, factor), "pose": pose}))
    soft, width = None, width_of(stated)
    shift = np.array([values.get(it.name, 0.0) for it in _CENTRE])
    if "stiffness" in values:
        soft = SoftContact(
            stiffness=values["stiffness"],
            damping=float(f"{2 * values['damping_ratio'] * math.sqrt(values['stiffness']):.5g}"),
            friction_damping=values["friction_damping"],
            impedance=values["impedance"],
            full_impedance=round(1 - values["softness"], 7),
            depth=values["depth"],
            edge_radius=round(width * values["rounding"], 6),
        )
    floor = ContactPair(
        friction=values["friction"], restitution=values.get("restitution", 0.0), mujoco=soft
    )
    moments = np.array(scaled(np.diag(inertia.tensor), values["inertia_factor"]))
    changes = {
        "shapes": tuple(shapes),
        "center_of_mass": tuple((factor * inertia.center + width * shift).round(6).tolist()),
        "inertia": tuple(np.minimum(moments, moments.sum() - moments).tolist()),
        "contacts": stated.contacts | {FLOOR: floor},
    }
    return stated.model_copy(update=changes)
