"""Turns sightings, frame by frame, into one person whom the robot attends to."""

from collections import Counter, deque
from dataclasses import dataclass, replace

import numpy as np

from tandem_agents.ports import FALLEN, UNKNOWN, Frame, Sighting
from tandem_core.frames import Array

_TO_CONFIRM = 3  # sightings; one with a face counts double, here and in the vote
_VOTERS = 5  # only the newest sightings vote, because people sit down, get up and fall
_BODY_LENGTH = 1.8  # metres by which the highest part seen may jump between frames
_WALKING_SPEED = 1.2  # metres per second
_SAME_SPOT = 0.6  # metres
_NEW_VANTAGE = 1.0  # metres
_MOST_DISMISSALS = 3


class Track:
    """The sightings of one person. `misses` counts frames since the last that should show them."""

    def __init__(self, sighting: Sighting, frame: Frame) -> None:
        self.hits = 0
        self.misses = 0
        self.confirmed_at: float | None = None
        self.recognised = False
        self.gone = False
        self._evidence = 0
        self._votes: deque[Sighting] = deque(maxlen=_VOTERS)
        self._trail: deque[tuple[float, Sighting]] = deque(maxlen=4)
        self._best: dict[str, tuple[bool, bytes]] = {}
        self.add(sighting, frame)

    def add(self, sighting: Sighting, frame: Frame) -> None:
        self.hits += 1
        self.misses = 0
        self._trail.append((frame.time, sighting))
        self._evidence += 1 + sighting.face
        if self._evidence >= _TO_CONFIRM and self.confirmed_at is None:
            self.confirmed_at = frame.time
        if sighting.posture != UNKNOWN:
            self._votes.append(sighting)
        self.recognised |= sighting.face or self.posture != UNKNOWN
        # Later pictures are nearer and better aimed, so only a face keeps an earlier one.
        if sighting.face >= self._best.get(sighting.posture, (False, b""))[0]:
            self._best[sighting.posture] = (sighting.face, frame.jpeg)

    @property
    def latest(self) -> Sighting:
        return self._trail[-1][1]

    @property
    def seen_at(self) -> float:
        return self._trail[-1][0]

    @property
    def velocity(self) -> Array:
        time, earlier = self._trail[0]
        return np.asarray((self.latest.xy - earlier.xy) / max(self.seen_at - time, 0.1))

    @property
    def posture(self) -> str:
        """The winner of the vote. A tie goes to the newer, and one faceless vote is not enough."""
        tally: Counter[str] = Counter()
        for vote in reversed(self._votes):
            tally[vote.posture] += 1 + vote.face
        return next((posture for posture, votes in tally.most_common(1) if votes > 1), UNKNOWN)

    @property
    def steady(self) -> bool:
        """Whether the last three sightings agree with the vote."""
        newest = [sighting.posture for _, sighting in self._trail][-3:]
        return self.posture != UNKNOWN and newest == [self.posture] * 3

    def summary(self) -> tuple[Sighting, bytes]:
        """The person as last seen with the voted posture, and the best picture of that posture."""
        face, jpeg = self._best.get(self.posture) or self._best[self.latest.posture]
        return replace(self.latest, posture=self.posture, face=face), jpeg


@dataclass(frozen=True, eq=False)
class _Dismissal:
    spot: Array
    vantage: Array


class Tracker:
    """Keeps at most one track, and remembers the spots that turned out to be nobody."""

    def __init__(self) -> None:
        self.track: Track | None = None
        self._dismissals: list[_Dismissal] = []

    def see(self, frame: Frame, aimed: bool) -> None:
        """`aimed` tells whether the head pointed where the tracked person should be."""
        if self.track is None:
            fresh = [seen for seen in frame.sightings if not self._is_phantom(seen, frame)]
            if fresh:
                first = max(fresh, key=lambda seen: (seen.posture == FALLEN, seen.face))
                self.track = Track(first, frame)
            return
        last = self.track.latest.xy
        gate = _BODY_LENGTH + _WALKING_SPEED * min(frame.time - self.track.seen_at, 3.0)
        near = [seen for seen in frame.sightings if _apart(seen.xy, last) <= gate]
        if near:
            self.track.add(min(near, key=lambda seen: _apart(seen.xy, last)), frame)
        elif aimed:
            self.track.misses += 1

    def dismiss(self, vantage: Array) -> None:
        """Drop the track: a close look from `vantage` showed nobody."""
        if self.track is not None:
            self._dismissals.append(_Dismissal(self.track.latest.xy, vantage))
        self.track = None

    def forget_dismissals(self) -> None:
        self._dismissals.clear()

    def _is_phantom(self, sighting: Sighting, frame: Frame) -> bool:
        """A dismissed spot gets a few more chances, but only with a face or from somewhere new."""
        earlier = [old for old in self._dismissals if _apart(old.spot, sighting.xy) < _SAME_SPOT]
        if len(earlier) >= _MOST_DISMISSALS:
            return True
        tried_here = any(_apart(old.vantage, frame.pose.xy) < _NEW_VANTAGE for old in earlier)
        return tried_here and not sighting.face


def _apart(one: Array, other: Array) -> float:
    return float(np.linalg.norm(one - other))
