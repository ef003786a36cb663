"""Guiding sleeves: which seat's sleeve each held part has entered."""

import numpy as np
from scipy.spatial import ConvexHull

from tandem_core.frames import Array, moved_by
from tandem_geometry.cad.layout import Item
from tandem_geometry.cad.seats import Seat
from tandem_haptics.bench_top import BenchTop
from tandem_haptics.supports.outlines import Outline, goal_and_tip, sleeve_of

_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])


class Sleeves:
    """A part has entered while its tip or its centre is within the sleeve's convex hull."""

    def __init__(self, top: BenchTop) -> None:
        self.entered: dict[str, Seat] = {}
        self._top = top
        self._planes = {
            (name, id(seat)): _planes(item, sleeve_of(item, seat, top.assembly.supports))
            for name, item in top.items.items()
            for seat in item.seats
        }

    def update(self) -> None:
        before, self.entered = self.entered, {}
        for name in self._top.held:
            if seat := self._entered_by(self._top.items[name]):
                self.entered[name] = seat
                if before.get(name) is not seat:
                    self._top.note("entered_sleeve", name)

    def switch_off(self) -> None:
        self.entered = {}

    def _entered_by(self, item: Item) -> Seat | None:
        if item.into is None:
            return None
        pose = np.linalg.solve(self._top.poses[item.into], self._top.poses[item.name])
        center, around = pose[:3, :3] @ item.shape.inertia.center + pose[:3, 3], []
        for seat in self._top.free_seats(item.name):
            planes, tip = self._planes[item.name, id(seat)], goal_and_tip(item, seat, pose)[1]
            if any((planes[:, :3] @ point + planes[:, 3]).max() <= 0 for point in (tip, center)):
                around.append((np.linalg.norm(tip - seat.mouth), seat))
        return min(around, key=lambda it: it[0])[1] if around else None


def _planes(item: Item, sleeve: Outline) -> Array:
    points = _CORNERS * sleeve.size if sleeve.size else sleeve.scale * item.shape.vertices
    # A thousand points give the hull well enough.
    points = points[:: 1 + len(points) // 1000] if len(points) > 2000 else points
    hull = ConvexHull(moved_by(sleeve.pose, points), qhull_options="QJ")
    return np.asarray(hull.equations)
