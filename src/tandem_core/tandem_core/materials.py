"""Who is made of what, and what holds where two materials meet."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.scenario import Scenario
from tandem_core.scenario.contact import ContactPair
from tandem_core.scenario.mechanism import Mechanism
from tandem_core.scenario.values import Key
from tandem_core.scenario.world import Part

FLOOR, WALLS, TOOL = "floor", "walls", "tool"
OBJECT_FRICTION, FLOOR_FRICTION = 0.5, 1.0


@dataclass(frozen=True)
class Surface:
    """Where no pair is declared, the smaller friction holds. DART multiplies restitutions."""

    friction: float
    restitution: float = 0.0


@dataclass(frozen=True)
class Declared:
    key: Key
    own: str
    other: str
    pair: ContactPair


class Materials:
    """`of` has the material of each object and arm, and of each tool as `ARM/tool`."""

    def __init__(self, scenario: Scenario) -> None:
        self.of: dict[str, str] = {FLOOR: FLOOR, WALLS: WALLS}
        self.declared: list[Declared] = []
        for name, part in scenario.world.objects.items():
            self._add(name, name, part, ("world", "objects", name))
        for name, arm in scenario.arms.items():
            self._add(name, name, arm, ("arms", name))
            if arm.tool:
                self._add(f"{name}/{TOOL}", TOOL, arm.tool, ("arms", name, "tool"))
        # A model may know materials that this scenario does not have.
        self.declared = [it for it in self.declared if it.other in self.of.values()]
        self.pairs = {frozenset((it.own, it.other)): it.pair for it in self.declared}
        self._frictions, self._restitutions = self._own_frictions(), self._own_restitutions()

    def _add(self, owner: str, usual: str, spec: Part | Mechanism, key: Key) -> None:
        material = self.of[owner] = spec.material or usual
        self.declared += [
            Declared((*key, "contacts", other), material, other, pair)
            for other, pair in spec.contacts.items()
        ]

    def surface(self, owner: str, usual_friction: float) -> Surface:
        material = self.of.get(owner, "")
        least, is_exact = self._frictions.get(material, (0.0, False))
        friction = least if is_exact else max(least, usual_friction)
        return Surface(friction, self._restitutions.get(material, 0.0))

    def edge_radius(self, owner: str) -> float:
        own = (it.pair.mujoco for it in self.declared if it.own == self.of.get(owner))
        return max((it.edge_radius for it in own if it), default=0.0)

    def _own_frictions(self) -> dict[str, tuple[float, bool]]:
        """The largest of each material's pairs, and whether a pair needs it to be no more."""
        largest: dict[str, float] = {}
        for names, pair in self.pairs.items():
            for name in names:
                largest[name] = max(largest.get(name, 0.0), pair.friction)
        exact = {
            it.own if largest[it.own] == it.pair.friction else it.other for it in self.declared
        }
        return {name: (value, name in exact) for name, value in largest.items()}

    def _own_restitutions(self) -> dict[str, float]:
        """Factors whose products come as close to the pairs' values as they can."""
        bouncing = [it for it in self.declared if it.pair.restitution]
        names = sorted({name for it in bouncing for name in (it.own, it.other)})
        if not names:
            return {}
        counts = [[(name == it.own) + (name == it.other) for name in names] for it in bouncing]
        logs = np.linalg.lstsq(counts, [math.log(it.pair.restitution) for it in bouncing])[0]
        return {name: min(math.exp(log), 1.0) for name, log in zip(names, logs, strict=True)}

    def beyond_surfaces(self) -> Declared | None:
        """A pair that no choice of the materials' own values gives."""
        for it in self.declared:
            sides = [self._frictions[name] for name in (it.own, it.other)]
            restitution = math.prod(self._restitutions.get(n, 0.0) for n in (it.own, it.other))
            if (it.pair.friction, True) not in sides or abs(
                restitution - it.pair.restitution
            ) > 1e-6:
                return it
        return None
