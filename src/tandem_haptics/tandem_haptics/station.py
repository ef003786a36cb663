"""The contact loop's work: the parts, the hands that hold them, and the supports."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_core.scenario.assembly import SUPPORTS
from tandem_geometry.cad.seats import Seat
from tandem_haptics.bench_top import BenchTop, Event
from tandem_haptics.exchange import CONTACT_RATE
from tandem_haptics.holding import Holding
from tandem_haptics.supports.magnetism import Magnetism
from tandem_haptics.supports.polygons import Polygons
from tandem_haptics.supports.sleeves import Sleeves
from tandem_haptics.supports.snap import Snap

PERIOD = 1 / CONTACT_RATE
# The supports take turns, one in every second update, so that no update has them all to do.
ROUND = 2 * len(SUPPORTS)
QUIETEST_KNOCK = 0.01  # metres per second
KNOCK_PAUSE = 0.04  # seconds between two of a part
_SWITCHED_BY = {"snap": "snap", "magnet": "magnetism"}


@dataclass(frozen=True)
class HandView:
    pose: Array
    wrench: Array
    part: str | None


@dataclass(frozen=True)
class Snapshot:
    """`entered` and `restricted` count in a part's seats. `contacts` are places and forces."""

    time: float
    poses: dict[str, Array]
    statuses: dict[str, str]
    hands: dict[str, HandView]
    switches: dict[str, bool]
    entered: dict[str, int]
    restricted: dict[str, int]
    contacts: Array


@dataclass
class Tally:
    """What happened over some updates. `longest` is the most seconds from one to the next."""

    events: list[Event]
    force_max: float = 0.0
    depth_max: float = 0.0
    updates: int = 0
    force_ticks: int = 0
    longest: float = 0.0


class Station:
    def __init__(self, scenario: Scenario) -> None:
        self.top = top = BenchTop(scenario)
        hands = top.assembly.hands_in_use()
        self.hands = {name: Holding(name, hand, top) for name, hand in hands.items()}
        self.switches = {name: bool(getattr(top.assembly.supports, name)) for name in SUPPORTS}
        self._sleeves, self._polygons = Sleeves(top), Polygons(top)
        self._supports: dict[str, Sleeves | Polygons | Magnetism | Snap] = {
            "sleeves": self._sleeves,
            "polygons": self._polygons,
            "magnetism": Magnetism(top),
            "snap": Snap(top),
        }
        self._tally, self._updates, self._force_ticks = Tally(top.events), 0, 0
        self._knocks, self._knocked_at = top.world.bodies["knock"], dict.fromkeys(top.movable, -1.0)
        top.review_seats()

    def update(self, seconds: float = PERIOD, clock: float | None = None) -> None:
        """One step. `clock` is the force loop's time at its end, where that is not the run's."""
        top, tally = self.top, self._tally
        for hand in self.hands.values():
            for word in hand.new_words():
                self._heard(word)
            hand.pull()
        force, depth = top.world.step(seconds)
        top.time = round(top.time + seconds, 9)
        if self._knocks.max() > QUIETEST_KNOCK:
            self._knock()
        turn, rest = divmod(self._updates % ROUND, 2)
        if not rest and self.switches[SUPPORTS[turn]]:
            self._supports[SUPPORTS[turn]].update()
        for hand in self.hands.values():
            hand.describe(top.time if clock is None else clock)
        self._updates += 1
        tally.updates += 1
        tally.force_max, tally.depth_max = max(tally.force_max, force), max(tally.depth_max, depth)
        tally.longest = max(tally.longest, seconds)

    def switch(self, support: str, on: bool) -> None:
        if self.switches[support] != on:
            self.switches[support] = on
            self.top.note("switched", text=f"{support} {'on' if on else 'off'}")
            self._supports[support].switch_off()
            self.top.review_seats()
            self.top.world.bodies["still"] = 0

    def say(self, word: str) -> None:
        """A word that comes from no device. It is for the first hand."""
        self._heard(word)
        if word not in _SWITCHED_BY:
            next(iter(self.hands.values())).close(word == "grab")

    def close_hand(self, hand: str, closed: bool) -> None:
        self.hands[hand].close(closed)

    def steer(self, hand: str, pose: Array) -> None:
        self.hands[hand].steer(pose)

    def push(self, pushes: Sequence[tuple[str, Array, Array, Array]], seconds: float) -> None:
        """As `World.push`, by name."""
        self.top.world.push([(self.top.index[it[0]], *it[1:]) for it in pushes], seconds)

    def move_furniture(self, poses: dict[str, Array]) -> None:
        top = self.top
        for name in poses.keys() & top.index.keys() - top.items.keys():
            if not np.allclose(poses[name], top.world.poses[top.index[name]], rtol=0, atol=1e-5):
                top.world.place(top.index[name], poses[name])

    def snapshot(self) -> Snapshot:
        top = self.top
        statuses = {name: "fixed" if it.fixed else "loose" for name, it in top.items.items()}
        statuses |= dict.fromkeys(top.held, "held") | dict.fromkeys(top.snapped, "snapped")
        return Snapshot(
            top.time,
            {name: pose.copy() for name, pose in top.poses.items()},
            statuses,
            {name: HandView(it.pose, it.wrench, it.part) for name, it in self.hands.items()},
            dict(self.switches),
            self._numbered(self._sleeves.entered),
            self._numbered(self._polygons.restricted),
            top.world.loaded_contacts(PERIOD),
        )

    def take_tally(self) -> Tally:
        """Since the last one was taken."""
        tally, self.top.events = self._tally, []
        ticks = int(next(iter(self.hands.values())).grip["ticks"][0])
        tally.force_ticks, self._force_ticks = ticks - self._force_ticks, ticks
        self._tally = Tally(self.top.events)
        return tally

    def _numbered(self, seats: dict[str, Seat]) -> dict[str, int]:
        return {
            name: [id(it) for it in self.top.items[name].seats].index(id(seat))
            for name, seat in seats.items()
            if name in self.top.held
        }

    def _heard(self, word: str) -> None:
        self.top.note("heard", text=word)
        if support := _SWITCHED_BY.get(word):
            self.switch(support, not self.switches[support])

    def _knock(self) -> None:
        top = self.top
        for name in top.movable:
            speed = float(self._knocks[top.index[name]])
            if speed > QUIETEST_KNOCK and top.time - self._knocked_at[name] >= KNOCK_PAUSE:
                self._knocked_at[name] = top.time
                top.note("knock", name, top.names[int(top.body(name)["knocked"])], speed)
                for hand in self.hands.values():
                    hand.sound(name, speed)
