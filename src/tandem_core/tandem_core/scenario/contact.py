"""How two materials meet."""

from pydantic import Field

from tandem_core.scenario.values import Spec, quantity


class SoftContact(Spec):
    """MuJoCo's own contact parameters. Gazebo does not read them."""

    stiffness: float = quantity("1/s2", gt=0, le=1e9)
    """Of the reference acceleration: the first value of a direct solref."""
    damping: float = quantity("1/s", gt=0, le=1e6)
    """Its second value."""
    friction_damping: float | None = quantity("1/s", None, gt=0, le=1e6)
    """How fast friction stops a slip. Left out, as `damping`."""
    impedance: float = Field(default=0.95, ge=0.0001, le=0.9999)
    """At first touch."""
    full_impedance: float = Field(default=0.99, ge=0.0001, le=0.9999)
    """At `depth` and deeper."""
    depth: float = quantity("m", 0.001, ge=1e-7, le=1)
    """Over which the impedance changes."""
    edge_radius: float = quantity("m", 0.0, ge=0, le=1)
    """Rounds the boxes of the object that declares it, in all of its contacts."""


class ContactPair(Spec):
    """What holds between this material and one other."""

    friction: float = Field(ge=0.001, le=10)
    """Coulomb's coefficient."""
    restitution: float = Field(default=0.0, ge=0, le=1)
    """The speed of parting over that of closing."""
    mujoco: SoftContact | None = None
    """On MuJoCo, it takes the place of `restitution`."""
