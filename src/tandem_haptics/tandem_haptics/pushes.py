"""What robots and people do to the parts' mirrors in Gazebo, as soft planes for our solver."""

from collections.abc import Mapping

import numpy as np

from gazebo_msgs.msg import ContactsState
from tandem_core.frames import Array, matrix_of
from tandem_core.scenario.assembly import ASSEMBLY
from tandem_geometry.cad import box_tree
from tandem_geometry.cad.layout import Item
from tandem_interfaces.msg import WorldState

# Ticks for which a plane stays. A mirror that only just touches is not reported in every tick.
KEPT = 3
MOST_PLANES = 4  # for each thing that touches a part
PROBES = (0.0002, 0.001, 0.005)  # metres to each side of a touch

Push = tuple[str, Array, Array, Array]


class Pushes:
    """A plane is where the mirror was touched, and its point is the part's own point there."""

    def __init__(self, items: Mapping[str, Item]) -> None:
        self._items = {f"{ASSEMBLY}/{name}": item for name, item in items.items()}
        self._touches: list[tuple[str, str, Array]] = []
        self._trees: dict[str, box_tree.Tree] = {}
        self._kept: dict[tuple[str, str], tuple[int, list[Push]]] = {}

    def hear(self, contacts: ContactsState) -> None:
        for state in contacts.states:
            names = state.collision1_name, state.collision2_name
            for own, other in names, names[::-1]:
                if own in self._items and state.contact_positions:
                    pairs = zip(state.contact_positions, state.contact_normals, strict=False)
                    rows = np.array([[(it.x, it.y, it.z) for it in pair] for pair in pairs])
                    self._touches.append((own, other, rows.reshape(-1, 2, 3)))

    def at(self, state: WorldState) -> list[Push] | None:
        """As `Station.push` takes them, or None if there neither are nor were any."""
        if not (self._touches or self._kept):
            return None
        self._kept = {key: (age + 1, it) for key, (age, it) in self._kept.items() if age < KEPT}
        mirrors = dict(zip(state.names, np.reshape(state.poses, (-1, 7)), strict=True))
        for own, other, rows in self._touches:
            if own in mirrors and np.isfinite(rows).all():
                item = self._items[own]
                to_part = item.at_center @ np.linalg.inv(matrix_of(mirrors[own]))
                planes = []
                for place, way in rows[-MOST_PLANES:]:
                    point = (to_part @ np.r_[place, 1])[:3]
                    if side := self._inner_side(item, point, to_part[:3, :3] @ way):
                        planes.append((item.name, point, place, side * way))
                self._kept[own, other] = 1, planes
        self._touches = []
        return [push for _, planes in self._kept.values() for push in planes]

    def _inner_side(self, item: Item, point: Array, way: Array) -> float:
        """The sign with which `way` leads into the part. Gazebo's normals have either."""
        if item.name not in self._trees:
            self._trees[item.name] = box_tree.tree_of(item.shape.vertices, item.shape.faces)
        for reach in PROBES:
            ahead, behind = (
                box_tree.contains(self._trees[item.name], tuple((point + it * way).tolist()))
                for it in (reach, -reach)
            )
            if ahead != behind:
                return 1.0 if ahead else -1.0
        return float(np.sign(way @ (item.shape.inertia.center - point)))
