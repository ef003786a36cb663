"""Assembly by hand: the parts, the hands that guide them, and the supports."""

from typing import Annotated, Literal

from pydantic import Field

from tandem_core.scenario.values import Color, File, Length, Name, Pose, Spec, quantity

# The name of the node, of its topics, and of the model that mirrors the parts in Gazebo.
ASSEMBLY = "assembly"
SUPPORTS = ("sleeves", "polygons", "magnetism", "snap")
DEFAULT_PORTS = {"right": 47800, "left": 47801}

Width = Annotated[float, Field(ge=0, le=100, json_schema_extra={"unit": "m"})]


class Piece(Spec):
    """A shape that is added to a part, or cut out of what comes before it."""

    kind: Literal["box", "cylinder", "ellipsoid"] = "box"
    """A cylinder stands along z."""
    size: tuple[Length, Length, Length]
    """Full extent along x, y and z in metres."""
    top: tuple[Width, Width] | None = None
    """The extent of a box's or cylinder's upper end, for a chamfer or a cone."""
    pose: Pose = Pose()
    """Its centre in the part's frame."""
    cut: bool = False


class AssemblyPart(Spec):
    """A rigid part, for graphics, physics and haptics alike."""

    mesh: File | None = None
    """STL, OBJ, glTF or STEP. It takes the place of `shapes`."""
    unit: Literal["m", "cm", "mm", "in"] | None = None
    """Of the mesh. Left out, the file's own, or what its size suggests."""
    shapes: tuple[Piece, ...] = Field(default=(), max_length=200)
    material: Literal["steel", "aluminium", "brass", "plastic", "wood", "rubber"] = "steel"
    """It gives density, friction, restitution, colour and sound."""
    density: float | None = quantity("kg/m3", None, ge=10, le=25_000)
    """Left out, the material's, as are the next three."""
    friction: float | None = Field(default=None, ge=0, le=2)
    restitution: float | None = Field(default=None, ge=0, le=0.95)
    color: Color | None = None
    fixed: bool = False
    """True for a fixture, which nothing moves."""
    pose: Pose = Pose()
    """Of its own frame in the world. With `rests_on`, of the middle of its underside there."""
    rests_on: str | None = None
    """A fixed object, on whose top it starts."""
    beside: str | None = None
    """An earlier part, next to which it starts."""
    hole_up: bool = False
    """True turns a fixture so that the hole for its first part opens upwards."""
    into: str | None = None
    """The part that it is to be put into."""
    target: Pose | None = None
    """Its own frame in that of `into`, once assembled. Left out, the hole that fits is found."""


class Supports(Spec):
    """Help with assembly. The first four say what is on at the start."""

    sleeves: bool = False
    """A sleeve at each free target, and a ghost once the part is in it."""
    polygons: bool = False
    """A square before each opening, which calls `on_touch` when the tip passes."""
    magnetism: bool = False
    snap: bool = False
    snap_distance: float = quantity("m", 0.002, ge=0.00001, le=1)
    """Within it, and within `snap_angle_deg`, a part snaps in, or counts as inserted."""
    snap_angle_deg: float = Field(default=5.0, ge=0.01, le=90)
    sleeve: Literal["copy", "box"] = "box"
    """Its shape: a box, or a copy of the part."""
    sleeve_scale: float = Field(default=3.0, ge=1, le=20)
    """How many times larger sleeves and polygons are."""
    on_touch: str = Field(default="restrict_to_axis", max_length=200)
    """What a polygon calls: `restrict_to_axis`, `snap`, or a function of `python`."""
    python: File | None = None
    """A file with functions for `on_touch`."""


class Hand(Spec):
    """A device, or a hand of the simulated operator, and its coupling to the part it holds."""

    pose: Pose | None = None
    """Where the middle of the device's workspace is. Left out, above the parts."""
    scale: float = Field(default=1.0, ge=0.01, le=100)
    """Metres in the world for each metre of the handle."""
    feedback: Literal["wrench", "force", "none"] = "wrench"
    """What the device gives: force and torque, force alone, or nothing."""
    weight: bool = True
    """Whether the part's weight is felt."""
    stiffness: float = quantity("N/m", 2000.0, ge=10, le=100_000)
    """At the handle. It is lowered as far as the device and its delay need."""
    max_force: float = quantity("N", 10.0, ge=0.1, le=200)
    max_torque: float = quantity("N m", 0.3, ge=0.001, le=50)
    handle_mass: float = quantity("kg", 0.15, ge=0.01, le=50)
    """What moves with the device's handle, without the hand."""
    handle_inertia: float = quantity("kg m2", 0.0002, ge=1e-6, le=1)
    port: int | None = Field(default=None, ge=1024, le=65_535)
    """UDP, on loopback. Left out, 47800 for the right hand and 47801 for the left."""


class Operator(Spec):
    """The simulated operator."""

    present: bool = True
    """False leaves the hands to devices, or to ROS topics."""
    depth_error: float = Field(default=0.1, ge=0, le=1)
    """Standard deviation along the line of sight, per metre between the things compared."""
    depth_floor: float = quantity("m", 0.003, ge=0, le=0.1)
    """What is left of it where no cue is drawn and nothing is felt."""
    delay: float = quantity("s", 0.2, ge=0, le=2)
    """Of sight."""
    tremor: float = quantity("m", 0.0002, ge=0, le=0.01)
    """Root mean square, at 8 to 12 Hz."""
    push: float = quantity("N", 3.0, ge=0.1, le=200)
    """How hard it presses a part home."""
    patience: float = quantity("s", 30.0, ge=1, le=3600)
    """For each part."""
    loss: float = Field(default=0.0, ge=0, le=0.9)
    """The share of packets that is lost, each way."""
    jitter: float = quantity("s", 0.0, ge=0, le=0.05)
    """The longest delay of a packet, each way."""


class Assembly(Spec):
    """Parts to be put together by hand."""

    mode: Literal["sight", "haptics", "physics"] = "haptics"
    """With `sight`, parts pass through each other. With `physics`, contact is not felt."""
    wireframe: bool = True
    """With `sight`, whether a part that overlaps something is drawn as a wireframe."""
    parts: dict[Name, AssemblyPart] = Field(min_length=1, max_length=64)
    supports: Supports = Supports()
    hands: dict[Name, Hand] = Field(default_factory=dict)
    """`right`, `left` or both. Left out, a right hand."""
    operator: Operator = Operator()
    speech: File | None = None
    """A WAV file that is heard from the start of the run."""
    measure_after: float = quantity("s", 6.0, ge=0.1, le=3600)
    """From the first grab of a part until its distance from the target is taken."""

    def hands_in_use(self) -> dict[str, Hand]:
        return self.hands or {"right": Hand()}
