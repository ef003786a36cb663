"""Sensitive polygons: a surface before each seat that calls a function when a part touches it."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array
from tandem_core.own_code import blamed_on, load_names
from tandem_core.scenario.assembly import Supports
from tandem_geometry.cad.layout import Item
from tandem_geometry.cad.seats import Seat
from tandem_haptics.bench_top import BenchTop
from tandem_haptics.supports.outlines import Outline, goal_and_tip, polygon_of

LET_GO = 0.1  # of the part's longest side: its tip is this far before the polygon again


@dataclass(frozen=True)
class Touch:
    """What a polygon's function is given. `pose` is the part's 4x4 pose in the world."""

    time: float
    part: str
    fixture: str
    pose: Array
    restrict_to_axis: Callable[[], None]
    snap: Callable[[], None]


def function_for(supports: Supports) -> Callable[[Touch], None]:
    known: dict[str, Callable[[Touch], None]] = {
        "restrict_to_axis": lambda touch: touch.restrict_to_axis(),
        "snap": lambda touch: touch.snap(),
    }
    if supports.python is not None:
        known |= {name: it for name, it in load_names(supports.python).items() if callable(it)}
    if supports.on_touch not in known:
        cause = f"has no function {supports.on_touch!r}; {suggestion(supports.on_touch, known)}"
        raise InputError(cause, supports.python)
    return known[supports.on_touch]


class Polygons:
    """`restricted` has the seat to whose axis each part is kept."""

    def __init__(self, top: BenchTop) -> None:
        self.restricted: dict[str, Seat] = {}
        self._top, self._call = top, function_for(top.assembly.supports)
        self._polygons = {
            id(seat): polygon_of(item, seat, top.assembly.supports)
            for item in top.items.values()
            for seat in item.seats
        }
        self._touched: dict[str, Seat] = {}
        self._tips: dict[tuple[str, int], Array] = {}

    def update(self) -> None:
        top, tips = self._top, {}
        for name in [name for name in self._touched if name not in top.held]:
            self._free(name)
        for name in list(top.held):
            if (item := top.items[name]).into is None:
                continue
            pose = np.linalg.solve(top.poses[item.into], top.poses[name])
            center = pose[:3, :3] @ item.shape.inertia.center + pose[:3, 3]
            for seat in [self._touched[name]] if name in self._touched else top.free_seats(name):
                polygon, key = self._polygons[id(seat)], (name, id(seat))
                goal, tips[key] = goal_and_tip(item, seat, pose)
                if name in self._touched:
                    self._follow(item, seat, goal, _seen(polygon, tips[key]))
                elif any(_crosses(polygon, tips[key], it) for it in (self._tips.get(key), center)):
                    self._touch(item, seat)
                    break
        self._tips = tips

    def switch_off(self) -> None:
        self._tips = {}
        for name in list(self._touched):
            self._free(name)

    def _touch(self, item: Item, seat: Seat) -> None:
        top, name, file = self._top, item.name, self._top.assembly.supports.python
        self._touched[name] = seat
        top.note("touched_polygon", name)

        def restrict_to_axis() -> None:
            self.restricted[name] = seat

        def snap() -> None:
            if seat.fits and name not in top.snapped:
                top.snap(name, seat)

        touch = Touch(
            top.time, name, item.into or "", top.poses[name].copy(), restrict_to_axis, snap
        )
        with blamed_on(file) if file else nullcontext():
            self._call(touch)

    def _follow(self, item: Item, seat: Seat, goal: Array, tip: Array) -> None:
        is_aside = np.abs(tip[:2]).max() > self._polygons[id(seat)].size[0]
        if tip[2] > LET_GO * item.size or is_aside:
            self._free(item.name)
        elif item.name in self.restricted and item.into is not None:
            body, fixture = self._top.body(item.name), self._top.poses[item.into]
            body["guide"], body["guide_axis"] = fixture @ goal, fixture[:3, :3] @ seat.axis
            body["guided"] = True

    def _free(self, name: str) -> None:
        del self._touched[name]
        self.restricted.pop(name, None)
        self._top.body(name)["guided"] = False


def _seen(polygon: Outline, point: Array) -> Array:
    return np.asarray((point - polygon.pose[:3, 3]) @ polygon.pose[:3, :3])


def _crosses(polygon: Outline, tip: Array, behind: Array | None) -> bool:
    """Whether the line to the tip passes the polygon inwards."""
    if behind is None:
        return False
    start, end = _seen(polygon, behind), _seen(polygon, tip)
    if not end[2] <= 0 < start[2]:
        return False
    at = start + start[2] / (start[2] - end[2]) * (end - start)
    return bool(np.abs(at[:2]).max() <= polygon.size[0] / 2)
