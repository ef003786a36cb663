"""How the simulated operator puts one part in. It is the same whatever supports are on."""

import itertools
from collections.abc import Generator

import numpy as np

from tandem_core.frames import Array, transform
from tandem_core.scenario.assembly import Assembly
from tandem_geometry.cad.layout import Item, bounds
from tandem_geometry.cad.seats import Seat
from tandem_haptics.operator.eyes import VIEW
from tandem_haptics.operator.handling import Act, Guess, Handling
from tandem_haptics.supports.outlines import POLYGON_HEIGHT

CLEARANCE = 0.005  # metres over what a part is carried past
MOST_AIMS = 3
TILT = 0.15  # radians
LIGHT_TOUCH = 1.0  # newtons
DROP, FALL = 0.002, 0.5  # metres above the opening, and seconds to wait
Attempt = Generator[None, None, bool]


class Insertion:
    def __init__(
        self, hand: Handling, assembly: Assembly, item: Item, fixture: Item, seat: Seat
    ) -> None:
        self._hand, self._assembly = hand, assembly
        self._item, self._fixture, self._seat = item, fixture, seat
        self._hover = seat.travel + POLYGON_HEIGHT * item.size + CLEARANCE
        self._grabbed_at: float | None = None

    def run(self) -> Act:
        """Until the part seems to be in."""
        hand = self._hand
        while True:
            yield from hand.pick_up(self._item)
            self._grabbed_at = self._grabbed_at or hand.now
            guess = yield from self._aim()
            if self._assembly.mode == "sight":
                is_in = yield from self._by_sight(guess)
            else:
                is_in = yield from self._by_touch(guess) if hand.feels else self._by_dropping(guess)
            if is_in:
                return

    def _aim(self) -> Generator[None, None, Guess]:
        """Up, over, and to before the opening, until it seems near enough to be caught."""
        hand, item = self._hand, self._item
        guess, poses = hand.guess(item, self._seat), hand.eyes.frame.snapshot.poses
        top = bounds(self._fixture.shape, poses[self._fixture.name])[1][2]
        rise = top + CLEARANCE - bounds(item.shape, poses[item.name])[0][2]
        if rise > 0:
            yield from hand.move(transform((0, 0, rise + item.size / 2)) @ hand.limb.aim)
        above = guess.posed(self._hover + guess.doubt)
        above[2, 3] = max(above[2, 3], hand.limb.aim[2, 3] if guess.axis[2] < 0.9 else 0)
        yield from hand.move(above)
        for _ in range(MOST_AIMS):
            guess = yield from hand.look_at(item, self._seat)
            if guess.aside < self._catch() and guess.height < 2 * self._hover:
                break
            yield from hand.move(guess.posed(self._hover))
        return guess

    def _catch(self) -> float:
        """How far from the axis the part may be as it sets off."""
        supports, widths = self._assembly.supports, [self._seat.play]
        if self._hand.eyes.frame.snapshot.switches["snap"] or self._assembly.mode != "physics":
            widths.append(supports.snap_distance)
        if any(cue.kind in ("sleeve", "polygon") for cue in self._hand.eyes.frame.cues):
            widths.append(supports.sleeve_scale * float(self._radii().min()) / 2)
        return max(widths)

    def _seems_in(self, guess: Guess) -> bool:
        near = self._assembly.supports.snap_distance
        if self._assembly.mode != "sight":
            near = min(near, 0.0005 + self._seat.travel / 10)
        return abs(guess.height) < near and guess.aside < near + self._seat.play

    def _by_sight(self, guess: Guess) -> Attempt:
        """With nothing to say when it is right, it goes on correcting for as long as it may."""
        hand, assembly = self._hand, self._assembly
        while hand.part == self._item.name:
            yield from hand.move(guess.posed(0))
            guess = yield from hand.look_at(self._item, self._seat)
            frame = hand.eyes.frame
            if frame.snapshot.switches["snap"] or frame.shows(self._item.name, "colliding"):
                continue
            is_due = hand.now > (self._grabbed_at or 0) + assembly.measure_after
            if (assembly.wireframe and self._is_deep(guess)) or (is_due and self._seems_in(guess)):
                return True
        return False

    def _is_deep(self, guess: Guess) -> bool:
        return guess.height < self._assembly.supports.snap_distance

    def _by_touch(self, guess: Guess) -> Attempt:
        hand, push = self._hand, self._assembly.operator.push
        for attempt in itertools.count():
            yield from hand.move(guess.posed(-push * hand.limb.compliance))
            guess = yield from hand.look_at(self._item, self._seat)
            if hand.part != self._item.name or self._seems_in(guess):
                break
            if guess.aside > self._radii().max():
                return False
            if guess.height > 0.8 * self._seat.travel:
                yield from self._tilt_in(guess, attempt)
        return self._seems_in(guess)

    def _tilt_in(self, guess: Guess, attempt: int) -> Act:
        """A corner dips into the opening and finds its side. Then the part is righted."""
        hand, seat = self._hand, self._seat
        corner, light = self._corner(guess, attempt), LIGHT_TOUCH * hand.limb.compliance
        radius = float(np.linalg.norm(corner))
        way = corner / radius
        tilt = TILT * np.cross(guess.axis, way)
        if seat.is_on_pin:
            # It is the pin's corner that dips, so the part goes the other way.
            corner, way = -corner, -way
        yield from hand.move(guess.posed(seat.travel + 2 * TILT * radius, -0.3 * corner, tilt))
        yield from hand.move(guess.posed(seat.travel - light, -0.3 * corner, tilt))
        yield from hand.move(guess.posed(seat.travel - light, light * way, tilt))
        yield from hand.move(guess.posed(seat.travel - 2 * light, light * way, -0.1 * tilt), 0.6)

    def _radii(self) -> Array:
        return np.asarray(np.linalg.norm(self._seat.outline - self._seat.mouth, axis=1))

    def _corner(self, guess: Guess, attempt: int) -> Array:
        """From the opening's middle to one of its farthest points, another at each attempt."""
        turn = self._hand.eyes.frame.snapshot.poses[self._fixture.name][:3, :3]
        radii = self._radii()
        corners = (self._seat.outline - self._seat.mouth)[radii > 0.9 * radii.max()] @ turn.T
        way = VIEW[:, attempt // 2 % 2] * (-1) ** attempt
        corner: Array = corners[(corners @ way).argmax()]
        return np.asarray(corner - (corner @ guess.axis) * guess.axis)

    def _by_dropping(self, guess: Guess) -> Attempt:
        hand = self._hand
        yield from hand.move(guess.posed(self._seat.travel + DROP))
        yield from hand.let_go()
        yield from hand.wait(FALL)
        return self._seems_in(hand.guess(self._item, self._seat))
