"""Snap-in: a part that comes near enough to a free seat jumps into it and stays."""

from tandem_geometry.cad.seating import is_within
from tandem_haptics.bench_top import BenchTop


class Snap:
    """A part that is taken out of its seat must leave the thresholds before it snaps again."""

    def __init__(self, top: BenchTop) -> None:
        self._top = top
        self._pulled_out: set[str] = set()

    def update(self) -> None:
        top = self._top
        self._pulled_out.update(top.snapped)
        for name in top.movable:
            item = top.items[name]
            if item.into is None or not item.seats or name in top.snapped:
                continue
            if top.body(name)["slot"] < 0:
                continue
            seat, distance, angle = item.off_target(top.poses[name], top.poses[item.into])
            if not is_within(seat, distance, angle, top.assembly.supports):
                self._pulled_out.discard(name)
            elif name not in self._pulled_out and any(seat is it for it in top.free_seats(name)):
                top.snap(name, seat)
                self._pulled_out.add(name)

    def switch_off(self) -> None:
        self._pulled_out.clear()
