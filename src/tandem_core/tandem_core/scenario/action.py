"""One thing that a person is asked to do."""

from typing import Literal

from pydantic import Field

from tandem_core.scenario.values import Coordinate, Point, Pose, Spec

MAX_ACTIONS = 10_000

Verb = Literal[
    "walk_to",
    "look_at",
    "reach",
    "pick",
    "place",
    "carry",
    "give",
    "take",
    "fasten",
    "sit",
    "stand",
    "idle",
]


class Action(Spec):
    """What to do, with what, and where. The place is one of `target`, `at` and `pose`."""

    do: Verb
    object: str | None = None
    """The loose object that is handled."""
    target: str | None = None
    """An object, one of its marks as `object/mark`, a person, a robot or a room."""
    at: tuple[Coordinate, Coordinate, Coordinate] | None = None
    """A point in the world, with the orientation left to the person."""
    pose: Pose | None = None
    """In the world: of the hand, the object, the screw, the seat or the standing person."""
    via: tuple[Point, ...] = Field(default=(), max_length=10_000)
    """Points on the floor to walk through."""
    hand: Literal["left", "right", "both"] | None = None
    """Left out, the person chooses."""
    seconds: float | None = Field(default=None, gt=0, le=604_800)
    """How long to hold still, to fasten, or to wait for a partner."""
    speed: float | None = Field(default=None, ge=0.2, le=2.0)
    """Of walking, in metres per second. Left out, the person's own."""

    def in_words(self) -> str:
        """Such as `place part_1 at bench/jig`."""
        point = (self.pose.x, self.pose.y, self.pose.z) if self.pose else self.at
        where = "({:.2f}, {:.2f}, {:.2f})".format(*point) if point else self.target
        if self.do == "fasten":
            parts = [where, self.object and f"with {self.object}"]
        else:
            link = {"place": "at ", "carry": "to ", "give": "to ", "take": "from ", "sit": "on "}
            parts = [self.object, where and link.get(self.do, "") + where]
        return " ".join([self.do.replace("_", " "), *filter(None, parts)])
