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


@dataclass(frozen=True)
class Parameter:
    """It is searched between `low` and `high`, on a log scale where `low` is above zero."""

    name: str
    unit: str
    meaning: str
    first: float
    low: float
    high: float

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
    Parameter("friction", "", "Coulomb's coefficient on the floor", 0.3, 0.03, 1.5),
    Parameter("inertia_factor", "", "times the stated moments of inertia", 1.0, 0.5, 2.2),
    Parameter("size_factor", "", "times the stated size", 1.0, 0.94, 1.06),
    Parameter("length_scale", "", "true lengths over recorded ones", 1.0, 0.96, 1.04),
)
PARAMETERS = {
    "gazebo": (*_SHARED, Parameter("restitution", "", "on the floor", 0.15, 0.0, 0.9)),
    "mujoco": (
        *_SHARED,
        Parameter("stiffness", "1/s2", "of the contact", 2e5, 2e3, 2e7),
        Parameter("damping_ratio", "", "of the contact", 0.7, 0.02, 5.0),
        Parameter("friction_damping", "1/s", "how fast friction stops a slip", 1500.0, 100.0, 2e4),
        Parameter("impedance", "", "at first touch", 0.1, 0.005, 0.95),
        Parameter("softness", "", "one less the impedance at full depth", 0.1, 0.005, 0.7),
        Parameter("depth", "m", "over which the impedance grows", 0.004, 0.0005, 0.03),
    ),
}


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
    soft = None
    if "stiffness" in values:
        soft = SoftContact(
            stiffness=values["stiffness"],
            damping=float(f"{2 * values['damping_ratio'] * math.sqrt(values['stiffness']):.5g}"),
            friction_damping=values["friction_damping"],
            impedance=values["impedance"],
            full_impedance=round(1 - values["softness"], 7),
            depth=values["depth"],
        )
    floor = ContactPair(
        friction=values["friction"], restitution=values.get("restitution", 0.0), mujoco=soft
    )
    moments = np.array(scaled(np.diag(inertia.tensor), values["inertia_factor"]))
    changes = {
        "shapes": tuple(shapes),
        "inertia": tuple(np.minimum(moments, moments.sum() - moments).tolist()),
        "contacts": stated.contacts | {FLOOR: floor},
    }
    return stated.model_copy(update=changes)
