"""A robot of a scenario: its body, sensors, navigation and task."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from tandem_core.scenario.arm import Tracker
from tandem_core.scenario.person import Routine
from tandem_core.scenario.remap import Remap
from tandem_core.scenario.values import IF_SET, WEB_ADDRESS, File, Length, Point, Pose, Spec

_OUR_NAMES = Remap()


class Drive(Spec):
    """The wheels that move a robot."""

    kind: Annotated[Literal["differential", "mecanum", "omni"], IF_SET] = "differential"
    """Mecanum and omni wheels also move it sideways."""
    left_joint: str | None = None
    """Needed by a differential drive."""
    right_joint: str | None = None
    """Needed by a differential drive."""
    wheels: Annotated[tuple[str, ...], IF_SET] = Field(default=(), max_length=16)
    """The joints of mecanum or omni wheels, in any order."""
    wheel_radius: Length
    """As odometry and commands take it to be."""
    wheel_separation: Length
    """Between the left and the right wheels, or across the circle of omni wheels."""
    max_speed: float = Field(default=0.5, gt=0, le=3)
    """Metres per second."""
    max_turn_rate: float = Field(default=1.5, gt=0, le=6)
    """Radians per second."""
    acceleration: float = Field(default=1.0, gt=0, le=10)
    """Metres per second squared at each wheel, braking included."""
    odometry_noise: float = Field(default=0.02, ge=0, le=0.5)
    """Standard deviation of a wheel's measured travel after one metre, in metres."""

    @property
    def joints(self) -> tuple[str, ...]:
        return self.wheels or (str(self.left_joint), str(self.right_joint))


class Lidar(Spec):
    """A planar scanner that sees all round."""

    link: str
    """Scans in the plane of this link's x and y."""
    pose: Pose | None = None
    """An offset from the link, for a URDF that has none for the sensor."""
    rays: int = Field(default=360, ge=16, le=4096)
    """Evenly spread, from straight behind."""
    rate: float = Field(default=10.0, gt=0, le=100)
    """Scans per second, rounded to a whole number of ticks."""
    range: Length = 12.0
    """Of the farthest return."""
    noise: float = Field(default=0.01, ge=0, le=1)
    """Standard deviation in metres."""

    @property
    def frame(self) -> str:
        return self.link if self.pose is None else f"{self.link}_lidar"


class Camera(Spec):
    """A colour and depth camera, fixed or on a pan-tilt head."""

    link: str
    """Looks along this link's x axis."""
    pose: Pose | None = None
    """An offset from the link, for a URDF that has none for the sensor."""
    pan_joint: str | None = None
    """Left out with `tilt_joint`, the camera is fixed."""
    tilt_joint: str | None = None
    """Positive tilt looks down."""
    width: int = Field(default=640, ge=64, le=1920)
    """In pixels."""
    height: int = Field(default=480, ge=48, le=1440)
    """In pixels."""
    fov_deg: float = Field(default=70.0, ge=20, le=120)
    """Horizontal field of view."""
    rate: float = Field(default=2.5, gt=0, le=60)
    """Frames per second, rounded to a whole number of ticks."""
    range: Length = 8.0
    """Depth is measured up to here, in metres."""
    color_noise: float = Field(default=1.5, ge=0, le=50)
    """Standard deviation in grey levels of 255."""
    depth_noise: float = Field(default=0.001, ge=0, le=0.1)
    """Standard deviation at 1 m in metres. It grows with the square of the distance."""

    @property
    def frame(self) -> str:
        return self.link if self.pose is None else f"{self.link}_camera"

    @property
    def optical_frame(self) -> str:
        return f"{self.frame}_optical"

    @property
    def head(self) -> tuple[str, ...]:
        """The pan and the tilt joint, or none for a fixed camera."""
        return (self.pan_joint, self.tilt_joint) if self.pan_joint and self.tilt_joint else ()


class Bumper(Spec):
    """Reports what touches a link."""

    link: str


class Navigation(Spec):
    """Mapping, localisation and path following."""

    map: Literal["world"] | File | None = None
    """A saved ROS map to start from, or `world` for `world.map`. Left out, the robot maps."""
    keep_out: bool = True
    """False ignores `world.keep_out`."""


class Search(Spec):
    """The task of finding the resident and asking whether all is well."""

    strategy: Literal["mdp", "nearest"] = "mdp"
    """`nearest` is the baseline: the nearest room not yet searched comes next."""
    routine: Routine | None = None
    """What the robot believes about the resident's day. Left out, the first person's routine."""
    rounds: int = Field(default=2, ge=1, le=100)
    """How often every viewpoint is visited before the home counts as empty."""
    answer_wait: float = Field(default=4.0, gt=0, le=600)
    """Seconds to wait for an answer to each question."""
    questions: int = Field(default=3, ge=1, le=10)
    """Unanswered questions before the alert."""
    webhook: str | None = Field(default=None, pattern=WEB_ADDRESS)
    """Where the alert is also posted as JSON."""
    care_time: float = Field(default=1.0, ge=0, le=86_400)
    """Seconds that the run goes on after an alert, for a care-giver to talk and drive."""


class Tour(Spec):
    """The task of driving to goals one after another."""

    goals: tuple[Point, ...] = ()
    """Left out, `count` goals are drawn from the seed."""
    count: int = Field(default=4, ge=1, le=1000)
    """Of the goals that are drawn."""
    leg: tuple[Length, Length] = (3.0, 12.0)
    """Shortest and longest way from one drawn goal to the next, in metres."""


class Robot(Spec):
    """A mobile robot. Its name is its ROS namespace."""

    model: str | None = None
    """A catalogue name or a model file. Keys given here override the model's."""
    urdf: File
    """The body, as URDF or xacro."""
    pose: Pose | None = None
    """`x`, `y` and `yaw_deg` at the start. Left out, a free place is drawn from the seed."""
    radius: Length
    """Of the circle that holds it, in metres."""
    height: Length
    """Of the cylinder that holds it."""
    drive: Drive
    lidar: Lidar | None = None
    camera: Camera | None = None
    bumper: Bumper | None = None
    tracker: Tracker | None = None
    """One that rides on it, with its cameras in the robot's frame. It reports furniture too."""
    keeps_distance: bool = False
    """Whether it slows and stops, arm included, for the people that a tracker reports."""
    navigation: Navigation | None = None
    """Mapping, localisation and path following. It needs a lidar."""
    search: Search | None = None
    """Finding the resident. It needs navigation, a camera on a head, and rooms."""
    tour: Tour | None = None
    """Driving to goals. It needs navigation. A robot has a search or a tour, not both."""
    remap: Remap | None = None

    @field_validator("tracker")
    @classmethod
    def _if_present(cls, tracker: Tracker | None) -> Tracker | None:
        return tracker if tracker and tracker.present else None

    @property
    def names(self) -> Remap:
        return self.remap or _OUR_NAMES

    @property
    def renders(self) -> bool:
        return bool(self.lidar or self.camera)
