"""Where a seat's sleeve and polygon are, in the fixture's frame."""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, transform
from tandem_core.scenario.assembly import Supports
from tandem_geometry.cad.layout import Item
from tandem_geometry.cad.seats import Seat

POLYGON_HEIGHT = 0.25  # of the part's longest side, before the opening


@dataclass(frozen=True)
class Outline:
    """A box of `size` about `pose`. With no size it is a copy of the part, at `scale`."""

    pose: Array
    size: tuple[float, ...] = ()
    scale: float = 1.0


def sleeve_of(item: Item, seat: Seat, supports: Supports) -> Outline:
    """The part or its box at the target, enlarged about its middle."""
    low, high = item.shape.vertices.min(axis=0), item.shape.vertices.max(axis=0)
    middle, scale = (low + high) / 2, supports.sleeve_scale
    if supports.sleeve == "copy":
        return Outline(seat.target @ transform((1 - scale) * middle), scale=scale)
    return Outline(seat.target @ transform(middle), tuple((scale * (high - low)).tolist()))


def polygon_of(item: Item, seat: Seat, supports: Supports) -> Outline:
    """A square before the opening, as much wider than it as a sleeve is. Its z is the axis."""
    across = np.cross(seat.axis, np.eye(3)[np.abs(seat.axis).argmin()])
    across /= np.linalg.norm(across)
    pose = transform(seat.mouth + POLYGON_HEIGHT * item.size * seat.axis)
    pose[:3, :3] = np.c_[across, np.cross(seat.axis, across), seat.axis]
    width = 2 * float(np.abs((seat.outline - seat.mouth) @ pose[:3, :2]).max())
    return Outline(pose, (supports.sleeve_scale * width, supports.sleeve_scale * width, 0.0))


def goal_and_tip(item: Item, seat: Seat, pose: Array) -> tuple[Array, Array]:
    """For a part at `pose`: the nearest pose that fills the seat, and the end that would lead."""
    goal = item.symmetry.nearest(pose, seat.target)
    at_target = seat.target[:3, :3] @ seat.tip + seat.target[:3, 3]
    return goal, pose[:3, :3] @ ((at_target - goal[:3, 3]) @ goal[:3, :3]) + pose[:3, 3]
