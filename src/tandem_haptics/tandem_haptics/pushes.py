"""What robots and people do to the parts' mirrors in Gazebo, as soft planes for our solver."""

from collections.abc import Mapping

import numpy as np

from gazebo_msgs.msg import ContactsState
from tandem_core.frames import Array, matrix_of
from tandem_core.scenario.assembly import ASSEMBLY
from tandem_geometry.cad.layout import Item
from tandem_interfaces.msg import WorldState

# Ticks for which a plane stays. A mirror that only just touches is not reported in every tick.
KEPT = 3
MOST_PLANES = 4  # for each thing that touches a part

Push = tuple[str, Array, Array, Array]


class Pushes:
    """A plane is where the mirror was touched, and its point is the part's own point there."""

    def __init__(self, items: Mapping[str, Item]) -> None:
        self._items = {f"{ASSEMBLY}/{name}": item for name, item in items.items()}
        self._touches: list[tuple[str, str, Array, Array]] = []
        self._kept: dict[tuple[str, str], tuple[int, list[Push]]] = {}

    def hear(self, contacts: ContactsState) -> None:
        for state in contacts.states:
            names, force = (state.collision1_name, state.collision2_name), state.total_wrench.force
            for (own, other), sign in ((names, 1), (names[::-1], -1)):
                if own in self._items and state.contact_positions:
                    pairs = zip(state.contact_positions, state.contact_normals, strict=False)
                    rows = np.array([[(it.x, it.y, it.z) for it in pair] for pair in pairs])
                    on_own = sign * np.array([force.x, force.y, force.z])
                    self._touches.append((own, other, rows.reshape(-1, 2, 3), on_own))

    def at(self, state: WorldState) -> list[Push] | None:
        """As `Station.push` takes them, or None if there neither are nor were any."""
        if not (self._touches or self._kept):
            return None
        self._kept = {key: (age + 1, it) for key, (age, it) in self._kept.items() if age < KEPT}
        mirrors = dict(zip(state.names, np.reshape(state.poses, (-1, 7)), strict=True))
        for own, other, rows, force in self._touches:
            if own in mirrors and force.any() and np.isfinite(rows).all():
                item = self._items[own]
                to_part = item.at_center @ np.linalg.inv(matrix_of(mirrors[own]))
                planes = [
                    (item.name, (to_part @ np.r_[place, 1])[:3], place, np.sign(force @ way) * way)
                    for place, way in rows[-MOST_PLANES:]
                    if force @ way
                ]
                self._kept[own, other] = 1, planes
        self._touches = []
        return [push for _, planes in self._kept.values() for push in planes]
