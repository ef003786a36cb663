"""A controller that exchanges signals with the arms in every tick, and the job that it is to do."""

from typing import Annotated, Literal

from pydantic import Field

from tandem_core.scenario.values import CLICK_ADDRESS, File, Length, Name, Point, Spec, quantity

Speed = Annotated[float, Field(ge=0.005, le=3, json_schema_extra={"unit": "m/s"})]


class Toss(Spec):
    """Pick an object by suction, and throw it onto a conveyor."""

    arm: str
    object: str
    onto: str
    """The conveyor."""
    target: Point = (0.0, 0.0)
    """Where the object's centre is to land, in the conveyor's frame."""
    tolerance: Length = 0.1
    """How far from the target it may land."""
    speed: Speed = 0.3
    """At which the cup meets the object."""


class Boxing(Spec):
    """Pick boxes by suction, and pack them in rows from one corner of a tote."""

    arm: str
    items: tuple[str, ...] = Field(min_length=1, max_length=100)
    into: str
    """The tote. Its origin is in the middle of its floor's top."""
    inside: tuple[Length, Length]
    """The tote's inner size along its x and y."""
    tolerance: Length = 0.003
    """How far a corner of an item may be from its place in a packing with no gaps."""
    speed: Speed = 0.25
    """At which things meet."""


class Grab(Spec):
    """Meet a box from both sides with two arms, and lift it."""

    arms: tuple[str, str]
    object: str
    speed: Speed = 0.38
    """At which the pads are to meet it."""
    least_speed: float = quantity("m/s", 0.3, ge=0, le=3)
    """A slower meeting does not count."""
    squeeze: float = quantity("N", 30.0, gt=0, le=10_000)
    """With which the pads hold it."""
    lift: Length = 0.2
    """How high it is lifted."""


class ImpactBounds(Spec):
    """What the QP controller allows an expected impact to do."""

    velocity_jump: float = quantity("rad/s", 2.5, gt=0, le=100)
    """Of any joint."""
    torque_share: float = Field(default=0.9, gt=0, le=10)
    """Of each joint's limit, for the mean torque during the impact."""
    impact_time: float = quantity("s", 0.02, ge=0.0001, le=1)
    """For which the impact is taken to last."""
    restitution: float = Field(default=0.1, ge=0, le=1)
    """That it is taken to have."""


class ArmController(Spec):
    """Takes the place of the arms' planner."""

    link: Literal["process", "click", "ros"] = "process"
    """How its signals travel. With `--processes` they always go over ROS."""
    address: Annotated[str, Field(pattern=CLICK_ADDRESS)] = "tcp://127.0.0.1:5555"
    """Of the CLICK server. Port 0 takes a free one."""
    delay: float = quantity("s", 0.0, ge=0, le=1)
    """Each way, rounded to whole ticks."""
    loss: float = Field(default=0.0, ge=0, le=0.9)
    """The share of messages that is lost, each way."""
    file: File | None = None
    """A Python file, which a run executes. Left out, the job's built-in controller."""
    name: Name | None = None
    """The class in that file."""
    toss: Toss | None = None
    box: Boxing | None = None
    grab: Grab | None = None
    gentle: bool = False
    """True does the job without impacts: it creeps into each contact, and throws nothing."""
    approach: File | None = None
    """A motion generator from `tandem learn`, for the way to the first impact."""
    bounds: ImpactBounds = ImpactBounds()
    settle: float = quantity("s", 0.3, ge=0, le=3600)
    """The run goes on for so long after the controller has said that it is done."""

    @property
    def job(self) -> Toss | Boxing | Grab | None:
        return self.toss or self.box or self.grab

    @property
    def is_given(self) -> bool:
        """False if only a program from outside can drive the arms."""
        return bool(self.job or self.file)

    @property
    def handled(self) -> tuple[str, ...]:
        """The objects of its job."""
        job = self.job
        return () if job is None else job.items if isinstance(job, Boxing) else (job.object,)

    @property
    def working(self) -> tuple[str, ...]:
        """The arms of its job."""
        job = self.job
        return () if job is None else job.arms if isinstance(job, Grab) else (job.arm,)
