"""The simulated operator's single acts with one hand. Each is a generator that yields a frame."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array, transform
from tandem_core.scenario.assembly import Assembly
from tandem_geometry.cad.layout import Item
from tandem_geometry.cad.seats import Seat
from tandem_haptics.exchange import felt_weight
from tandem_haptics.operator.eyes import Eyes
from tandem_haptics.operator.limb import Limb
from tandem_haptics.supports.outlines import goal_and_tip

Act = Iterator[None]
# Fitts's law: seconds to start, seconds a bit, and the metres that count as the target's width.
FITTS = (0.15, 0.1, 0.002)
TURNING_SPEED = 2.5  # radians per second


@dataclass(frozen=True)
class Guess:
    """Where the operator believes that the hand must be to seat its part, all in the world.

    `tip` is where the part's leading end is then, and `off` how far the part seems from there now.
    """

    hand: Array
    tip: Array
    axis: Array
    off: Array
    doubt: float

    @property
    def height(self) -> float:
        return float(self.off @ self.axis)

    @property
    def aside(self) -> float:
        return float(np.linalg.norm(self.off - self.height * self.axis))

    def posed(self, lift: float, shift: Array | float = 0.0, tilt: Array | None = None) -> Array:
        """The hand's pose for a part that is turned about its tip by `tilt`, and moved."""
        move = transform(self.tip + lift * self.axis + shift)
        if tilt is not None:
            move[:3, :3] = Rotation.from_rotvec(tilt).as_matrix()
        return np.asarray(move @ transform(-self.tip) @ self.hand)


class Handling:
    """`now` is set before each frame."""

    def __init__(self, name: str, limb: Limb, eyes: Eyes, assembly: Assembly) -> None:
        self.name, self.limb, self.eyes, self.now = name, limb, eyes, 0.0
        self._hand, self._delay = assembly.hands_in_use()[name], assembly.operator.delay
        self.feels = assembly.mode == "haptics" and self._hand.feedback != "none"
        self._is_solid = assembly.mode != "sight"
        # The part's turn in the hand, and the way from its centre to the hand.
        self._turn, self._shift = np.eye(3), np.zeros(3)

    @property
    def part(self) -> str | None:
        return self.eyes.frame.snapshot.hands[self.name].part

    def wait(self, seconds: float) -> Act:
        until = self.now + seconds
        while self.now < until - 1e-9:
            yield

    def look(self) -> Act:
        """Until what is seen is no older than the last move."""
        yield from self.wait(self._delay + 0.04)

    def move(self, pose: Array, at_least: float = 0.0) -> Act:
        start = self.limb.aim
        bits = math.log2(1 + math.dist(start[:3, 3], pose[:3, 3]) / FITTS[2])
        angle = Rotation.from_matrix(pose[:3, :3] @ start[:3, :3].T).magnitude()
        seconds = max(FITTS[0] + max(FITTS[1] * bits, angle / TURNING_SPEED), at_least)
        self.limb.move_to(pose, self.now, seconds)
        yield from self.wait(seconds)

    def let_go(self) -> Act:
        self.limb.is_closed = False
        yield from self.wait(0.1)

    def pick_up(self, item: Item) -> Act:
        while self.part != item.name or not self.limb.is_closed:
            yield from self.let_go()
            center, pose = self._center(item), self.limb.aim.copy()
            doubt = self.eyes.doubt(math.dist(center, pose[:3, 3]), False)
            pose[:3, 3] = center + self.eyes.misjudged_place(doubt)
            yield from self.move(pose)
            self.limb.is_closed = True
            weight = felt_weight(item.mass, self._hand.max_force)
            self.limb.carried = weight * (self.feels and self._hand.weight)
            yield from self.look()
        self._note_hold(item)

    def guess(self, item: Item, seat: Seat) -> Guess:
        frame = self.eyes.frame
        fixture, pose = frame.snapshot.poses[item.into or ""], frame.snapshot.poses[item.name]
        goal, tip = goal_and_tip(item, seat, np.linalg.solve(fixture, pose))
        goal, axis = fixture @ goal, fixture[:3, :3] @ seat.axis
        center = goal[:3, :3] @ item.shape.inertia.center + goal[:3, 3]
        off, is_held = self._center(item) - center, self.part == item.name
        is_clear = off @ axis > seat.travel + 0.002
        if is_held and is_clear and not frame.shows(item.name, "aligned"):
            self._note_hold(item)
        # Where a part lies on something, the line of sight meets that surface in one point only.
        is_touching = np.linalg.norm(self.limb.felt) > 0.2 if is_held else self._is_solid
        has_reference = bool(is_touching) or frame.shows(item.name, "ghost", "aligned")
        distance = min(math.dist(tip, seat.mouth), float(np.linalg.norm(off)))
        doubt = self.eyes.doubt(distance, has_reference)
        error = self.eyes.misjudged_place(doubt)
        hand = transform(center + self._shift + error)
        hand[:3, :3] = self.eyes.misjudged_turn(doubt, item.size) @ goal[:3, :3] @ self._turn
        seated_tip = (fixture @ seat.target @ np.r_[seat.tip, 1])[:3]
        return Guess(hand, seated_tip + self._shift + error, axis, off - error, doubt)

    def look_at(self, item: Item, seat: Seat) -> Generator[None, None, Guess]:
        yield from self.look()
        return self.guess(item, seat)

    def _center(self, item: Item) -> Array:
        pose = self.eyes.frame.snapshot.poses[item.name]
        return np.asarray(pose[:3, :3] @ item.shape.inertia.center + pose[:3, 3])

    def _note_hold(self, item: Item) -> None:
        snapshot = self.eyes.frame.snapshot
        hand = snapshot.hands[self.name].pose
        self._turn = snapshot.poses[item.name][:3, :3].T @ hand[:3, :3]
        self._shift = hand[:3, 3] - self._center(item)
