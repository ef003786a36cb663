"""What a robot that is stuck tries, one thing after another."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_navigation.obstacles import Obstacles, nearest_point

STALL = 3.0  # seconds without getting anywhere: the wait before each remedy
HEADWAY = 0.2  # metres that count as getting somewhere
FRESH_START = 2.0  # metres from where it got stuck, after which all remedies are new again
ASIDE = (0.5, 0.9, 1.4)  # metres that the robot may drive to make way


class Remedy(Enum):
    WAIT = auto()
    CLEAR = auto()
    BACK_UP = auto()
    TURN = auto()
    MAKE_WAY = auto()
    GIVE_UP = auto()


FOR_THINGS = (Remedy.CLEAR, Remedy.BACK_UP, Remedy.TURN)
FOR_PEOPLE = (Remedy.MAKE_WAY, Remedy.WAIT, Remedy.WAIT) * 2


@dataclass(frozen=True)
class Manoeuvre:
    """A remedy under way. It ends at `target`, or when `until` has come."""

    remedy: Remedy
    target: Pose2
    until: float


class Watchdog:
    """Notices when the robot gets nowhere, and names the next remedy."""

    def __init__(self) -> None:
        self.recoveries = 0
        self._anchor, self._since = Pose2(), math.inf
        self._stuck_at: Pose2 | None = None
        self._for_things: Iterator[Remedy] = iter(())
        self._for_people: Iterator[Remedy] = iter(())

    def restart(self, time: float, pose: Pose2) -> None:
        self._anchor, self._since = pose, time

    def stalled_for(self, time: float, pose: Pose2) -> float:
        if time < self._since or math.dist(pose.xy, self._anchor.xy) > HEADWAY:
            self.restart(time, pose)
        return time - self._since

    def next_remedy(self, time: float, pose: Pose2, people_near: bool) -> Remedy:
        if self._stuck_at is None or math.dist(pose.xy, self._stuck_at.xy) > FRESH_START:
            self._stuck_at = pose
            self._for_things, self._for_people = iter(FOR_THINGS), iter(FOR_PEOPLE)
        self.restart(time, pose)
        self.recoveries += 1
        remedy = next(self._for_people, None) if people_near else None
        return remedy or next(self._for_things, Remedy.GIVE_UP)


def place_aside(pose: Pose2, obstacles: Obstacles, people: Array, radius: float) -> Pose2:
    """A place in straight reach that is roomy and out of people's way; `pose` if none is."""
    angles = np.linspace(0, math.tau, 16, endpoint=False)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    steps = np.concatenate([rays * length for length in ASIDE])
    ways = pose.xy + steps[:, None] * np.linspace(0.1, 1, 10)[:, None]
    room = obstacles.room(ways.reshape(-1, 2), radius).reshape(len(steps), -1)
    here = float(obstacles.room(pose.xy[None], radius)[0])
    open_ways = (room.min(axis=1) >= min(here, 0.02)) & (room[:, -1] > 0.05)
    if not open_ways.any():
        return pose
    places = pose.xy + steps
    apart = np.minimum(nearest_point(places, people)[0], 1.5)
    # Backing straight away from somebody leaves the robot in their way.
    sideways = np.abs(Pose2(yaw=-pose.yaw).apply(steps)[:, 1])
    scores = (
        apart + np.minimum(sideways, 0.8) + np.minimum(room[:, -1], 0.2) - 0.3 * np.hypot(*steps.T)
    )
    return Pose2(*places[np.where(open_ways, scores, -math.inf).argmax()].tolist())
