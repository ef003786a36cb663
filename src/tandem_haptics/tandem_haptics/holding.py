"""A hand in the contact loop: what it grabs, and what it tells its force loop."""

import math

import numpy as np

from tandem_core import knocks
from tandem_core.frames import Array, transform
from tandem_core.scenario.assembly import Hand
from tandem_geometry.cad.layout import bounds
from tandem_haptics import exchange, protocol
from tandem_haptics.bench_top import BenchTop

REACH = 0.05  # metres from the sphere round a part
HOME_HEIGHT = 0.08  # metres above the parts


def home_of(hand: Hand, top: BenchTop) -> Array:
    if hand.pose is not None:
        return hand.pose.matrix()
    corners = np.concatenate([bounds(item.shape, item.start) for item in top.items.values()])
    low, high = corners.min(axis=0), corners.max(axis=0)
    return transform(np.r_[(low + high)[:2] / 2, high[2] + HOME_HEIGHT])


class Holding:
    """`grip` is from the force loop, and `interim` for it."""

    def __init__(self, name: str, hand: Hand, top: BenchTop) -> None:
        self.name, self.home = name, home_of(hand, top)
        self.grip, self.interim = exchange.new_grip(hand, self.home), exchange.Interim()
        self.grip_data = self.grip.view(np.uint8)
        self.part: str | None = None
        self._top, self._head, self._own = top, self.interim.head[0], self.grip[0]
        self._steered = exchange.new_grip(hand, self.home)
        self._is_steered, self._mass = False, 0.0
        self._changes, self._words = 0, [0] * len(protocol.WORDS)

    @property
    def pose(self) -> Array:
        return np.array(self._in_charge()["pose"][0])

    @property
    def wrench(self) -> Array:
        """On the hand: what its device shows, or the coupling's own while it is steered."""
        if self._in_charge() is self.grip or self.part is None:
            return np.array(self._own["wrench"])
        return np.array(-self._top.body(self.part)["coupling"])

    def steer(self, pose: Array) -> None:
        """In place of a device."""
        self._steered["pose"], self._is_steered = pose, True

    def new_words(self) -> list[str]:
        counts, before = self._own["words"].tolist(), self._words
        if counts == before:
            return []
        self._words = counts
        counted = zip(protocol.WORDS, counts, before, strict=True)
        return [word for word, now, then in counted for _ in range(now - then)]

    def close(self, closed: bool) -> None:
        """Grabs the nearest part within reach, or lets go."""
        top = self._top
        self._check_hold()
        if self.part is not None and not closed:
            top.release(self.part)
            self.part = None
        elif self.part is None and closed and (part := self._nearest()):
            top.grab(part, self.name)
            self.part = part
            self._take_offset(part)

    def pull(self) -> None:
        """Before a step."""
        if self._own["changes"] != self._changes:
            self._changes = int(self._own["changes"])
            self.close(bool(self._own["closed"]))
        self._check_hold()
        if self.part is None:
            return
        if self._is_steered and self._own["linked"]:
            self._is_steered = False
            self._take_offset(self.part)
        top = self._top
        exchange.pull(self._in_charge(), self.interim.head, top.world.bodies, top.index[self.part])

    def describe(self, time: float) -> None:
        """After a step. `time` is by the force loop's clock."""
        self._check_hold()
        world, interim = self._top.world, self.interim
        self._head["time"] = time
        if self.part is None:
            interim.bodies[1]["held"] = False
            return
        known = world.bodies, world.contacts, world.count, self._top.index[self.part]
        exchange.describe(*known, interim.head, interim.bodies, interim.contacts)

    def sound(self, part: str, speed: float) -> None:
        item = self._top.items[part]
        self._head["knocks"] += 1
        self._head["loudness"] = knocks.loudness(speed)
        self._head["pitch"] = knocks.pitch(item.material, item.size)

    def _in_charge(self) -> Array:
        return self._steered if self._is_steered and not self._own["linked"] else self.grip

    def _check_hold(self) -> None:
        """A part leaves the hand as it snaps in. One that snaps into it moves its centre."""
        if self.part is None:
            return
        if self._top.held.get(self.part) != self.name:
            self.part = None
        elif (body := self._top.body(self.part))["mass"] != self._mass:
            self._take_offset(self.part)
            body["still"] = 0

    def _take_offset(self, part: str) -> None:
        body, hand = self._top.body(part), self.pose
        pose = body["pose"]
        self._head["offset"][:3, :3] = hand[:3, :3].T @ pose[:3, :3]
        self._head["offset"][:3, 3] = pose[:3, :3] @ body["center"] + pose[:3, 3] - hand[:3, 3]
        self._mass = float(body["mass"])

    def _nearest(self) -> str | None:
        top, place = self._top, self.pose[:3, 3]
        distances = {name: math.dist(top.center(name), place) for name in top.movable}
        near = [
            name
            for name, distance in distances.items()
            if name not in top.held and distance < top.body(name)["radius"] + REACH
        ]
        return min(near, key=distances.__getitem__, default=None)
