"""The simulated operator: takes the parts in the scenario's order, and gives up on those that
will not go in."""

from collections.abc import Callable, Mapping

from tandem_core.frames import Array, transform
from tandem_core.random_streams import random_stream
from tandem_core.scenario import Scenario
from tandem_geometry.cad.layout import Item, lay_out
from tandem_geometry.cad.seating import free_seats, seated
from tandem_haptics.operator.eyes import Eyes, Frame
from tandem_haptics.operator.handling import Act, Handling
from tandem_haptics.operator.insertion import Insertion
from tandem_haptics.operator.limb import Limb

SETTLING = 0.3  # seconds at the start and at the end
LIFT = 0.03  # metres by which a second hand raises a loose fixture


class SimulatedOperator:
    """`note` takes an event's kind, part and text. `homes` are the hands' first poses."""

    def __init__(
        self, scenario: Scenario, homes: Mapping[str, Array], note: Callable[[str, str, str], None]
    ) -> None:
        assert scenario.assembly is not None
        self._assembly, self._items, self._note = scenario.assembly, lay_out(scenario), note
        spec = self._assembly.operator
        self._eyes = Eyes(spec, random_stream(scenario.seed, "operator/eyes"))
        self.limbs = {
            name: Limb(
                hand, homes[name], spec.tremor, random_stream(scenario.seed, f"tremor/{name}")
            )
            for name, hand in sorted(self._assembly.hands_in_use().items(), reverse=True)
        }
        self._hands = [Handling(*it, self._eyes, self._assembly) for it in self.limbs.items()]
        self._work = self._all_parts()

    def see(self, frame: Frame) -> None:
        self._eyes.show(frame)
        for hand in self._hands:
            hand.now = frame.snapshot.time
        next(self._work, None)

    def _all_parts(self) -> Act:
        hand = self._hands[0]
        yield from hand.wait(SETTLING)
        tasks = [item for item in self._items.values() if item.into is not None]
        for item in tasks:
            if item.seats:
                yield from self._patiently(item)
            else:
                self._note("gave_up", item.name, "it has nowhere to go")
            yield from hand.let_go()
        for other in self._hands[1:]:
            yield from self._put_down(other)
        yield from hand.wait(SETTLING)
        if tasks:
            self._note("done", "", "")

    def _patiently(self, item: Item) -> Act:
        hand, patience = self._hands[0], self._assembly.operator.patience
        until = hand.now + patience
        for _ in self._one_part(item):
            if self._eyes.frame.snapshot.statuses[item.name] == "snapped":
                return
            if hand.now > until:
                self._note("gave_up", item.name, f"it was not in after {patience:g} s")
                return
            yield

    def _one_part(self, item: Item) -> Act:
        fixture = self._items[item.into or ""]
        for other in self._hands[1:]:
            if not fixture.fixed and other.part != fixture.name:
                yield from self._put_down(other)
                yield from other.pick_up(fixture)
                yield from other.move(transform((0, 0, LIFT)) @ other.limb.aim)
        taken = seated(self._items, self._eyes.frame.snapshot.poses, self._assembly.supports)
        seat = (free_seats(item, taken) or item.seats)[0]
        yield from Insertion(self._hands[0], self._assembly, item, fixture, seat).run()

    def _put_down(self, hand: Handling) -> Act:
        if hand.limb.is_closed:
            yield from hand.move(transform((0, 0, -LIFT)) @ hand.limb.aim)
            yield from hand.let_go()
