"""What a model adds to a URDF: joint physics, loops, sensors, a tool and its signals."""

from typing import Annotated, Literal

from pydantic import Field

from tandem_core.scenario.contact import ContactPair
from tandem_core.scenario.values import IF_SET, Coordinate, File, Name, Pose, Spec, quantity


class JointModel(Spec):
    """A joint's physics. For a sliding joint, read metres for radians and N for N m."""

    friction: float | None = quantity("N m", None, ge=0, le=1e5)
    """Coulomb friction. Left out, the URDF's."""
    damping: float | None = quantity("N m s/rad", None, ge=0, le=1e6)
    """Viscous friction. Left out, the URDF's."""
    rotor_inertia: float = quantity("kg m2", 0.0, ge=0, le=1e4)
    """Of motor and gear, as the link feels it."""
    stiffness: float | None = quantity("N m/rad", None, gt=0, le=1e9)
    """Makes the joint flexible: a spring between rotor and link."""
    spring_damping: float = quantity("N m s/rad", 0.0, ge=0, le=1e6)
    """Beside that spring."""
    passive: bool = False
    """True for a joint with no motor."""


class Loop(Spec):
    """A ball joint between two links, which closes a loop that a URDF cannot hold."""

    link: str
    """One of the two."""
    other: str
    """The other. They are joined as they stand at the start."""
    point: tuple[Coordinate, Coordinate, Coordinate] = quantity("m", (0.0, 0.0, 0.0))
    """Of the joint, in the frame of `link`."""


class Sensor(Spec):
    """A sensor at the origin of a link, which reports along that link's axes."""

    kind: Literal["force_torque", "imu"]
    """The wrench of all that is beyond the link's origin; or specific force and spin."""
    link: str
    """Where it is."""
    linear_noise: float = quantity("N or m/s2", 0.0, ge=0, le=1e4)
    """Standard deviation of the force or the acceleration."""
    angular_noise: float = quantity("N m or rad/s", 0.0, ge=0, le=1e4)
    """Standard deviation of the torque or the angular velocity."""


class JointNoise(Spec):
    """Standard deviations of what the joints report."""

    position: float = quantity("rad", 0.0, ge=0, le=1)
    """Of each encoder."""
    velocity: float = quantity("rad/s", 0.0, ge=0, le=10)
    """Of each velocity."""
    torque: float = quantity("N m", 0.0, ge=0, le=1e4)
    """Of each torque sensor."""


class SuctionCup(Spec):
    """A bellows cup whose lip is at the tip, and which faces along the tip's z."""

    radius: float = quantity("m", 0.02, ge=0.001, le=1)
    """Of the lip."""
    vacuum: float = quantity("Pa", 60_000.0, gt=0, le=101_325)
    """Below the air's pressure. Times the lip's area, it is the holding force."""
    stiffness: float = quantity("N/m", 4000.0, gt=0, le=1e7)
    """Along and across the axis."""
    damping: float = quantity("N s/m", 60.0, ge=0, le=1e5)
    """Along and across the axis."""
    bending_stiffness: float = quantity("N m/rad", 8.0, gt=0, le=1e5)
    """About all three axes."""
    bending_damping: float = quantity("N m s/rad", 0.15, ge=0, le=1e4)
    """About all three axes."""
    lip_friction: float = Field(default=0.8, gt=0, le=10)
    """Coulomb's coefficient between lip and load."""
    tilt_deg: float = Field(default=15.0, gt=0, le=60)
    """A surface that is more askew does not seal."""
    grip_time: float = quantity("s", 0.03, gt=0, le=10)
    """From sealing to full vacuum."""
    release_time: float = quantity("s", 0.02, gt=0, le=10)
    """From full vacuum to none."""


class Mechanism(Spec):
    """The keys that an arm and a tool share."""

    joints: Annotated[dict[str, JointModel], IF_SET] = Field(default_factory=dict)
    """By the URDF's names."""
    loops: Annotated[dict[Name, Loop], IF_SET] = Field(default_factory=dict)
    sensors: Annotated[dict[Name, Sensor], IF_SET] = Field(default_factory=dict)
    material: Name | None = None
    """What others call its links in their `contacts`. Left out, the arm's name, or `tool`."""
    contacts: Annotated[dict[Name, ContactPair], IF_SET] = Field(default_factory=dict)
    """By the other side's material."""


class Tool(Mechanism):
    """A gripper, which takes the place of all that is beyond an arm's `flange`."""

    model: str | None = None
    """A catalogue name or a model file. Keys given here override the model's."""
    urdf: File
    """A URDF or xacro file, whose root link is bolted on."""
    tcp: str
    """The link that is the arm's tip."""
    pose: Pose = Pose()
    """Of the root link, on the flange."""
    suction: SuctionCup | None = None


class Signals(Spec):
    """What an arm exchanges with a controller. Each list that is left out has all there is."""

    controls: tuple[str, ...] | None = None
    """The joints that are commanded and reported, in this order."""
    joint_sensors: tuple[Literal["position", "velocity", "torque"], ...] | None = None
    """What each of them reports."""
    outputs: tuple[str, ...] | None = None
    """Names of `sensors`, and `sealed` for a suction cup."""
