"""An arm of a scenario, its tasks, and the trackers through which arms see."""

from typing import Literal

from pydantic import Field

from tandem_core.scenario.action import MAX_ACTIONS
from tandem_core.scenario.mechanism import (
    JointModel,
    JointNoise,
    Loop,
    Mechanism,
    Sensor,
    Signals,
    SuctionCup,
    Tool,
)
from tandem_core.scenario.values import Coordinate, File, Key, Length, Name, Pose, Spec

Align = Literal["pose", "axis", "position"]


class ArmTask(Spec):
    """One thing that an arm is asked to do."""

    do: Literal["reach", "track", "pick", "place"]
    target: str | None = None
    """An object, or one of its marks as `object/mark`. Left out, the world."""
    pose: Pose | None = None
    """Of the tip, or of the object that is placed, in the target's frame."""
    align: Align | None = None
    """What has to match. Left out, `axis` at a work or screw mark, and `pose` anywhere else."""
    seconds: float = Field(default=1.0, gt=0, le=604_800)
    """How long to track."""
    partner: str | None = None
    """Another arm that picks the same object. Both then carry it, and both must place it."""
    tolerance: Length | None = None
    """Metres from the target that count as on it. Left out, 5 mm to track and 1 cm otherwise."""
    timeout: float | None = Field(default=None, gt=0, le=604_800)
    """Seconds until the arm gives up. Left out, 60, but it awaits whatever a machine brings."""


class Gripper(Spec):
    """The joints beyond the tip. Each value that is left out comes from the URDF."""

    open: float | None = None
    """The first finger joint's position when open. Others open to the same share of their range."""
    closed: float | None = None
    effort: float | None = Field(default=None, gt=0)
    """With which it grips, in newtons or newton metres."""


class Uncertainty(Spec):
    """Standard deviations of what is not known exactly, for `tandem motions`."""

    start_deg: float = Field(default=0.0, ge=0, le=45)
    """Of each joint at the start. A degree of a sliding joint is 17 mm."""
    way_deg: float = Field(default=15.0, ge=0, le=90)
    """Of each joint half-way, about the way that the planner would take."""
    mass: float = Field(default=0.0, ge=0, le=0.5)
    """Of each link's mass, as a share of it."""
    base: float = Field(default=0.0, ge=0, le=1)
    """Of where the arm stands, in metres along x and y."""
    objects: float = Field(default=0.0, ge=0, le=1)
    """Of where each object is, in metres along each axis."""


class OwnConstraint(Spec):
    """A constraint class of the user's, which a run executes."""

    file: File | None = None
    """A Python file. Left out, `name` is an entry point in the group `tandem.constraints`."""
    name: Name


class Arm(Mechanism):
    """An arm that is bolted to the world or to a robot. Its name is its ROS namespace."""

    model: str | None = None
    """A catalogue name or a model file. Keys given here override the model's."""
    urdf: File
    """A URDF or xacro file."""
    arguments: dict[str, str] = Field(default_factory=dict)
    """For xacro."""
    pose: Pose = Pose()
    """Of its root link, in the world or on its robot."""
    attach_to: str | None = None
    """The mobile robot that carries it."""
    folds: bool = True
    """On a robot, it goes to `rest` before the robot may drive."""
    tip: str | None = None
    """The link that goes to targets, z first. Left out, the end of the longest chain."""
    rest: dict[str, float] = Field(default_factory=dict)
    """Joint positions at the start and out of harm's way. Those left out are chosen."""
    gripper: Gripper = Gripper()
    self_collide: bool = False
    """Whether physics lets its links hit each other. Many URDFs have links that always overlap."""
    control: Literal["position", "velocity", "torque"] = "position"
    """What its joints are commanded in."""
    controller: Literal["planner", "qp"] = "planner"
    integrator: Literal["implicit", "explicit"] = "implicit"
    """Of the planner."""
    speed: float = Field(default=0.6, ge=0.01, le=1)
    """The share of the joints' speed limits that it uses."""
    margin: float = Field(default=0.02, ge=0.005, le=0.5)
    """Metres that it keeps from things."""
    person_margin: float = Field(default=0.25, ge=0.005, le=2)
    """Metres that it keeps from people."""
    avoid: bool = True
    """False ignores all that moves, apart from what it works on."""
    constraints: dict[Name, OwnConstraint] = Field(default_factory=dict)
    uncertainty: Uncertainty = Uncertainty()
    tasks: tuple[ArmTask, ...] = Field(default=(), max_length=MAX_ACTIONS)
    """What to do, in order."""
    targets: int = Field(default=0, ge=0, le=1000)
    """So many reachable poses are drawn from the seed, and reached after the tasks."""
    flange: str | None = None
    """The link that a `tool` is bolted to."""
    tool: Tool | None = None
    joint_noise: JointNoise | None = None
    signals: Signals | None = None

    def mechanisms(self) -> dict[Key, Mechanism]:
        """The tool and the arm, by their keys within the arm. The later one wins."""
        return ({("tool",): self.tool} if self.tool else {}) | {(): self}

    @property
    def suction(self) -> SuctionCup | None:
        return self.tool.suction if self.tool else None

    @property
    def all_joints(self) -> dict[str, JointModel]:
        return {name: it for part in self.mechanisms().values() for name, it in part.joints.items()}

    @property
    def all_loops(self) -> dict[str, Loop]:
        return {name: it for part in self.mechanisms().values() for name, it in part.loops.items()}

    @property
    def all_sensors(self) -> dict[str, Sensor]:
        parts = self.mechanisms().values()
        return {name: it for part in parts for name, it in part.sensors.items()}


class Tracker(Spec):
    """Cameras that report where moving objects and people are."""

    present: bool = True
    """False leaves it out."""
    cameras: tuple[tuple[Coordinate, Coordinate, Coordinate], ...] = Field(
        min_length=1, max_length=100
    )
    """Each sees all round, but not through things or arms."""
    range: Length = 8.0
    rate: float = Field(default=25.0, gt=0, le=1000)
    """Reports per second, rounded to a whole number of ticks."""
    latency: float = Field(default=0.06, ge=0, le=2)
    """Seconds, rounded to a whole number of ticks."""
    noise: float = Field(default=0.001, ge=0, le=1)
    """Standard deviation along each axis, in metres."""
    noise_deg: float = Field(default=0.03, ge=0, le=45)
    """Standard deviation about each axis."""
