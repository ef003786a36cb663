"""The three loops as sub-steps of a tick, in the order of their times. It repeats exactly."""

from collections.abc import Callable
from typing import Any

from tandem_core.random_streams import random_stream
from tandem_core.scenario import Scenario
from tandem_haptics.cues import Cues
from tandem_haptics.exchange import CONTACT_RATE, DISPLAY_RATE, FORCE_RATE
from tandem_haptics.force_loop import ForceLoop
from tandem_haptics.operator.eyes import Frame
from tandem_haptics.operator.line import Line
from tandem_haptics.operator.operator import SimulatedOperator
from tandem_haptics.station import Snapshot, Station, Tally

# Per second: every loop's period is a whole number of these.
BEATS = 6000


class Stepped:
    """`show` is called with each frame of the display."""

    def __init__(self, scenario: Scenario, show: Callable[[Frame], None] | None = None) -> None:
        assembly = scenario.assembly
        assert assembly is not None
        self.station, self.cues = Station(scenario), Cues(scenario)
        homes = {name: hand.home for name, hand in self.station.hands.items()}
        self.loops = {
            name: ForceLoop(hand, homes[name], assembly.mode == "haptics")
            for name, hand in assembly.hands_in_use().items()
        }
        spec, self._show, self._beat = assembly.operator, show, 0
        note = self.station.top.note
        self.operator = SimulatedOperator(scenario, homes, note) if spec.present else None
        self._lines = {
            (name, way): Line(spec.loss, spec.jitter, random_stream(scenario.seed, f"{way}/{name}"))
            for name in homes
            for way in ("up", "down")
        }

    def advance(self, until: float) -> tuple[Snapshot, Tally]:
        first, self._beat = self._beat + 1, max(self._beat, round(until * BEATS))
        for beat in range(first, self._beat + 1):
            if beat % (BEATS // FORCE_RATE) == 0:
                self.force_tick(beat / BEATS)
            if beat % (BEATS // CONTACT_RATE) == 0:
                self.contact_update(beat / BEATS)
            if beat % (BEATS // DISPLAY_RATE) == 0:
                self._display()
        return self.station.snapshot(), self.station.take_tally()

    def ask(self, method: str, *arguments: Any) -> None:
        """Calls a method of the station."""
        getattr(self.station, method)(*arguments)

    def close(self) -> None:
        """Nothing runs beside the caller."""

    def force_tick(self, now: float) -> None:
        for name, loop in self.loops.items():
            up, down = self._lines[name, "up"], self._lines[name, "down"]
            if self.operator is not None:
                limb = self.operator.limbs[name]
                for packet in down.arrived(now):
                    limb.receive(packet, now)
                up.send(limb.tick(now), now)
            down.send(loop.serve(up.arrived(now), now), now)

    def contact_update(self, now: float) -> None:
        for name, hand in self.station.hands.items():
            hand.grip_data[:] = self.loops[name].grip_data
        self.station.update()
        for name, hand in self.station.hands.items():
            self.loops[name].update(hand.interim.data, now)

    def _display(self) -> None:
        snapshot = self.station.snapshot()
        frame = Frame(snapshot, self.cues.of(snapshot))
        if self.operator is not None:
            self.operator.see(frame)
        if self._show is not None:
            self._show(frame)
