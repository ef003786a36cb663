"""Ends a run when its loose objects have fallen, or have come to rest."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_core.scenario.early_exits import AtRest, EarlyExits, Fallen
from tandem_geometry.solids import part_anchor

PERIOD = 0.05  # seconds between looks, over which velocities are averaged
CALM_LOOKS = 2  # in a row, as something that is thrown straight up may seem to rest once
FALLEN, ON_CONVEYOR = "fallen_below_floor", "zero_relative_conveyor_velocity"
REASONS = {
    FALLEN: "an object fell below the floor",
    "zero_velocity": "the objects came to rest",
    ON_CONVEYOR: "the objects came to rest on a conveyor",
}
Row = Sequence[float]


class EarlyExit:
    """Objects that lie still from the start have not come to rest: one of them must have moved."""

    def __init__(self, scenario: Scenario) -> None:
        world, tick = scenario.world, scenario.physics.tick
        self.every = max(round(PERIOD / tick), 1)
        self._period = self.every * tick
        self._rules: dict[str, Fallen | AtRest] = {
            name: rule for name, rule in scenario.early_exits or EarlyExits() if rule
        }
        self._loose = [name for name, part in world.objects.items() if part.mass]
        self._belts = [
            (part.belt, part_anchor(world, name)[1][:3, 0].tolist())
            for name, part in world.objects.items()
            if part.belt
        ]
        self.restart()

    def restart(self) -> None:
        self._before: Mapping[str, Row] = {}
        # For each rule, the looks in a row at which it held. Absent until something has moved.
        self._calm: dict[str, int] = {}

    def due(
        self, tick: int, time: float, names: Sequence[str], poses: Array, may_rest: bool = True
    ) -> str | None:
        """The name of the exit that holds. `poses` has seven numbers for each name."""
        if tick % self.every or not self._rules:
            return None
        rows = dict(zip(names, np.asarray(poses).reshape(-1, 7).tolist(), strict=True))
        before, self._before = self._before, rows
        for name, rule in self._rules.items():
            watched = [it for it in rule.objects or self._loose if it in rows]
            if isinstance(rule, Fallen):
                if any(rows[it][2] < rule.height for it in watched):
                    return name
            elif watched and all(it in before for it in watched):
                grounds = self._belt_velocities(time) if name == ON_CONVEYOR else [(0.0, 0.0, 0.0)]
                if not all(self._rests(before[it], rows[it], rule, grounds) for it in watched):
                    self._calm[name] = 0
                elif name in self._calm:
                    self._calm[name] += 1
                    if may_rest and self._calm[name] >= CALM_LOOKS:
                        return name
        return None

    def _belt_velocities(self, time: float) -> list[Row]:
        middle = time - self._period / 2
        return [[belt.speed_at(middle) * it for it in axis] for belt, axis in self._belts]

    def _rests(self, before: Row, now: Row, rule: AtRest, grounds: Sequence[Row]) -> bool:
        velocity = [(b - a) / self._period for a, b in zip(before[:3], now[:3], strict=True)]
        if all(math.dist(velocity, ground) >= rule.speed for ground in grounds):
            return False
        chord = min(math.dist(before[3:], now[3:]), math.dist(before[3:], [-it for it in now[3:]]))
        return 4 * math.asin(min(chord / 2, 1.0)) / self._period < rule.turn_rate
