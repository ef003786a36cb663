"""Which parts of an assembly are in their seats."""

import math
from collections.abc import Mapping

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.assembly import Supports
from tandem_geometry.cad.layout import Item
from tandem_geometry.cad.seats import Seat, tilt


def is_within(seat: Seat, distance: float, angle: float, supports: Supports) -> bool:
    """Whether a part that is so far from a seat's target is near enough to snap in."""
    is_near = distance <= supports.snap_distance + seat.play
    return seat.fits and is_near and angle <= math.radians(supports.snap_angle_deg)


def seated(
    items: Mapping[str, Item], poses: Mapping[str, Array], supports: Supports
) -> dict[str, Seat]:
    """By part. A seat takes only one."""
    found: dict[str, Seat] = {}
    for name, item in items.items():
        if item.into is not None and item.seats:
            seat, distance, angle = item.off_target(poses[name], poses[item.into])
            if item.may_spin:
                angle = tilt(seat, item.symmetry, np.linalg.solve(poses[item.into], poses[name]))
            is_free = not any(seat is taken for taken in found.values())
            if is_free and is_within(seat, distance, angle, supports):
                found[name] = seat
    return found


def free_seats(item: Item, taken: Mapping[str, Seat]) -> list[Seat]:
    others = [seat for name, seat in taken.items() if name != item.name]
    return [seat for seat in item.seats if not any(seat is other for other in others)]
