"""All that a task senses and does, without ROS. Places are in the map frame."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from tandem_core.frames import Array, Pose2
from tandem_geometry.occupancy_map import OccupancyMap

# The postures of tandem_interfaces/Sighting.
UNKNOWN, STANDING, SITTING, LYING, FALLEN = "unknown", "standing", "sitting", "lying", "fallen"
# The kinds of tandem_interfaces/TaskEvent.
VIEWPOINT, DONE = "viewpoint", "done"
GOAL_SENT, GOAL_REACHED, GOAL_FAILED = "goal_sent", "goal_reached", "goal_failed"


@dataclass(frozen=True)
class Look:
    """Where the head points, relative to the base. Positive tilt looks down."""

    pan: float
    tilt: float

    def near(self, other: "Look", tolerance: float) -> bool:
        return max(abs(self.pan - other.pan), abs(self.tilt - other.tilt)) <= tolerance


@dataclass(frozen=True, eq=False)
class Sighting:
    """A person in one frame: the head, or else the highest part seen."""

    xy: Array
    height: float
    posture: str
    face: bool


@dataclass(frozen=True, eq=False)
class Frame:
    """What the camera saw, and how robot and head stood when it did."""

    time: float
    pose: Pose2
    look: Look
    sightings: tuple[Sighting, ...] = ()
    jpeg: bytes = b""


@dataclass(frozen=True, eq=False)
class Finding:
    """Whom the search found. `time` is when it became sure that somebody is there."""

    time: float
    sighting: Sighting
    room: str
    jpeg: bytes


class Progress(Enum):
    """How the newest goal stands."""

    IDLE = auto()
    DRIVING = auto()
    ARRIVED = auto()
    FAILED = auto()


class Driver(Protocol):
    """A robot that drives to goals and tells what it does. No call blocks."""

    def now(self) -> float: ...
    def drive_to(self, goal: Array) -> None: ...
    def stop(self) -> None: ...
    def progress(self) -> Progress: ...
    def report(self, kind: str, text: str, place: Array | None = None) -> None: ...


class Searcher(Driver, Protocol):
    """A robot that also looks and talks. `take_` methods return what is new since the last call."""

    def pose(self) -> Pose2 | None: ...
    def map(self) -> OccupancyMap | None: ...
    def look(self) -> Look: ...
    def aim(self, look: Look) -> None: ...
    def take_frames(self) -> list[Frame]: ...
    def say(self, text: str) -> None: ...
    def take_heard(self) -> list[str]: ...
    def announce(self, finding: Finding) -> None: ...
    def alert(self, reason: str, finding: Finding) -> None: ...
    def tell_caregiver(self, text: str) -> None: ...
    def take_from_caregiver(self) -> list[str]: ...
