"""The world of a scenario: walls, rooms and objects."""

from typing import Annotated, Literal

from pydantic import Field

from tandem_core.scenario.contact import ContactPair
from tandem_core.scenario.values import (
    IF_SET,
    Color,
    Coordinate,
    File,
    Length,
    Name,
    Point,
    Pose,
    Spec,
    quantity,
)

BELT_ACCELERATION = 0.5  # metres per second squared


class Shape(Spec):
    """One piece of an object."""

    kind: Literal["box", "cylinder", "ellipsoid"] = "box"
    """A cylinder stands along z."""
    size: tuple[Length, Length, Length]
    """Full extent along x, y and z in metres."""
    pose: Pose = Pose()
    """Its centre in the object's frame."""
    color: Color | None = None
    """Left out, the object's colour."""
    solid: bool = True
    """False for decoration that sensors see and nothing bumps into."""


class Place(Spec):
    """Somewhere on an object to sit or lie."""

    kind: Literal["seat", "bed"]
    pose: Pose
    """The surface under the pelvis; x points to the knees."""


class Mark(Spec):
    """Somewhere on an object that hands and arms have to do with."""

    kind: Literal["grip", "rest", "screw", "tip", "work"]
    """Where it is held, where things are put, a screw's head, a tool's end, or a work point."""
    pose: Pose = Pose()
    """For a grip, x is along the fingers and z along the thumb. Screws and tools point along x."""
    hand: Literal["left", "right"] | None = None
    """The hand that a grip is for. Left out, either."""


class Belt(Spec):
    """Makes an object a conveyor, whose surface runs along its x."""

    speed: float = quantity("m/s", 0.1, ge=0, le=2)
    """Metres per second."""
    cycle_time: float = quantity("s", 0.0, ge=0, le=86_400)
    """Each loose object that is attached to it starts this many seconds behind the one before."""
    running: Annotated[bool, IF_SET] = False
    """True if it is at its speed from the start."""

    def speed_at(self, seconds: float) -> float:
        return self.speed if self.running else min(self.speed, BELT_ACCELERATION * seconds)


Seconds = Annotated[float, Field(ge=0, le=604_800)]


class Travel(Spec):
    """Makes an object move by itself, on a schedule that no robot is told."""

    path: tuple[tuple[Coordinate, Coordinate, Coordinate], ...] = Field(default=(), max_length=1000)
    """Offsets from its start along the world's axes, which it passes in order."""
    past: str | None = None
    """In place of a path, an arm: a line across its workspace is drawn from the seed."""
    speed: float = Field(default=0.3, ge=0.001, le=5)
    """Metres per second."""
    wait: tuple[Seconds, Seconds] = (0.0, 0.0)
    """Shortest and longest time before each trip, in seconds."""
    then: Literal["back", "again", "stay"] = "back"
    """At the end it goes back, or starts over like the next carrier of a chain, or stays."""


Rate = Annotated[float, Field(ge=-1000, le=1000)]
Moment = Annotated[float, Field(gt=0, le=1e12)]


class Velocity(Spec):
    """Of an object's origin, along and about the world's axes, in m/s and rad/s."""

    x: Rate = quantity("m/s", 0.0)
    y: Rate = quantity("m/s", 0.0)
    z: Rate = quantity("m/s", 0.0)
    about_x: Rate = quantity("rad/s", 0.0)
    about_y: Rate = quantity("rad/s", 0.0)
    about_z: Rate = quantity("rad/s", 0.0)

    def twist(self) -> tuple[float, ...]:
        return self.x, self.y, self.z, self.about_x, self.about_y, self.about_z


class Scatter(Spec):
    """The most by which an object differs, either way, from what robots are told."""

    x: float = quantity("m", 0.0, ge=0, le=100)
    y: float = quantity("m", 0.0, ge=0, le=100)
    yaw_deg: float = Field(default=0.0, ge=0, le=180)
    mass: float = Field(default=0.0, ge=0, le=0.9)
    """As a share of it."""


class Part(Spec):
    """A piece of furniture or any other rigid object."""

    model: str | None = None
    """A catalogue name or a model file. Keys given here override the model's."""
    pose: Pose = Pose()
    """In the world, or the offset from `attach_to`."""
    attach_to: str | None = None
    """Another object, or a robot's link as `robot/link`."""
    mass: float | None = quantity("kg", None, ge=0.0001, le=100_000)
    """Kilograms. With a mass it is loose and can be pushed; without, it is fixed to its parent."""
    color: Color = "#b0b0b0"
    """Of each shape that has none of its own."""
    shapes: tuple[Shape, ...] = Field(min_length=1)
    places: tuple[Place, ...] = ()
    marks: dict[Name, Mark] = Field(default_factory=dict)
    """Tasks name them as `object/mark`."""
    belt: Belt | None = None
    travel: Travel | None = None
    arrives: Seconds = 0.0
    """A loose object is missing until so many seconds into the run."""
    inertia: tuple[Moment, Moment, Moment] | None = quantity("kg m2", None)
    """About its centre of mass, along its axes. Left out, that of its shapes at even density."""
    center_of_mass: tuple[Coordinate, Coordinate, Coordinate] | None = None
    """In its own frame. Left out, that of its shapes."""
    velocity: Velocity | None = None
    """With which a loose object starts."""
    scatter: Scatter | None = None
    """Drawn evenly from the seed."""
    material: Name | None = None
    """What others call it in their `contacts`. Left out, its name."""
    contacts: Annotated[dict[Name, ContactPair], IF_SET] = Field(default_factory=dict)
    """By the other side's material, such as `floor`."""

    @property
    def moves(self) -> bool:
        """Whether it goes anywhere on its own account, rather than with its parent."""
        return self.mass is not None or self.travel is not None


class Opening(Spec):
    """A doorway or a window in a wall."""

    kind: Literal["door", "window"] = "door"
    at: float = Field(ge=0)
    """Metres from the wall's start to the opening's middle."""
    width: Length = 0.9
    """Along the wall."""


class Wall(Spec):
    """A straight wall, given by its centre line."""

    start: Point
    end: Point
    thickness: Length = 0.1
    color: Color = "#e8e8e4"
    openings: tuple[Opening, ...] = ()


class Room(Spec):
    """A named area of the floor."""

    outline: tuple[Point, ...] = Field(min_length=3)
    floor_color: Color = "#b9b4a5"
    viewpoints: tuple[Point, ...] = ()
    """Where a searching robot looks around. Left out, they are spread over the room."""


class Zone(Spec):
    """An area of the floor."""

    outline: tuple[Point, ...] = Field(min_length=3, max_length=1000)


class CadRoom(Spec):
    """A room or a hall from CAD. All in it is fixed, and counts as walls."""

    file: File
    """STEP, STL, OBJ or glTF."""
    unit: Literal["m", "cm", "mm", "in"] | None = None
    """Left out, the file's own, or else m or mm by its height."""
    up: Literal["y", "z"] | None = None
    """Left out, y for glTF and z for the others."""
    pose: Pose = Pose()
    """Where its origin is, and its `yaw_deg`. Its floor is found, and put at z = 0."""
    cell: float = quantity("m", 0.05, ge=0.01, le=0.5)
    """Slanted and round surfaces become steps of this size."""


class World(Spec):
    """Everything that is neither robot nor person."""

    model: str | None = None
    """A catalogue name or a model file. Keys given here override the model's."""
    map: File | None = None
    """A ROS map (its YAML file) whose occupied cells are raised as walls."""
    cad: CadRoom | None = None
    wall_height: Length = 2.4
    """Of `walls` and a map's, and where a CAD room is cut off."""
    walls: dict[Name, Wall] = Field(default_factory=dict)
    rooms: dict[Name, Room] = Field(default_factory=dict)
    objects: dict[Name, Part] = Field(default_factory=dict)
    keep_out: dict[Name, Zone] = Field(default_factory=dict)
    """Robots are told of these, and stay out of them."""
