"""The one description of an assembly's parts that graphics, physics, haptics and scoring share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array, moved_by, transform
from tandem_core.scenario import Scenario
from tandem_core.scenario.assembly import Assembly, AssemblyPart
from tandem_core.substances import SUBSTANCES, Substance
from tandem_geometry.cad.part_file import CadPart, read_part
from tandem_geometry.cad.pieces import built_from
from tandem_geometry.cad.seats import Seat, find_seat, miss, seat_at
from tandem_geometry.cad.symmetry import Symmetry, symmetry_of
from tandem_geometry.solids import top_point

LIFT = 5e-6  # metres above what a part starts on
GAP_BESIDE = 0.03  # metres
_UP = np.array([0.0, 0.0, 1.0])
_read_once = cache(read_part)
# Several nodes of one process ask about the same scenario.
_known: list[tuple[Scenario, dict[str, "Item"]]] = []


@dataclass(frozen=True)
class Item:
    """A part in a scene. `start` is the pose of its own frame in the world.

    `seats` are in the frame of `into`: its own first, then those of parts that are just like it.
    If it `may_spin`, any turn about the seat's axis that the fixture allows is as good.
    """

    name: str
    shape: CadPart
    material: str
    substance: Substance
    fixed: bool
    start: Array
    into: str | None = None
    seats: tuple[Seat, ...] = ()
    may_spin: bool = False

    @property
    def mass(self) -> float:
        return self.substance.density * self.shape.volume

    @cached_property
    def size(self) -> float:
        """The longest side of its box."""
        return float(np.ptp(self.shape.vertices, axis=0).max())

    @cached_property
    def symmetry(self) -> Symmetry:
        return symmetry_of(self.shape)

    @property
    def at_center(self) -> Array:
        """The frame at its centre of mass, in its own. Its mirror in Gazebo has that frame."""
        return transform(self.shape.inertia.center)

    def off_target(self, pose: Array, fixture_pose: Array) -> tuple[Seat, float, float]:
        """The nearest of its seats, and the metres and radians that it is away from that."""
        within = np.linalg.solve(fixture_pose, pose)
        misses = [(seat, *miss(seat, self.symmetry, within)) for seat in self.seats]
        return min(misses, key=lambda found: found[1])

    def why_it_cannot_go_in(self) -> str | None:
        if self.into is None or (self.seats and self.seats[0].fits):
            return None
        cause = self.seats[0].why_not if self.seats else "it has none"
        return f"no hole of {self.into} fits {self.name}: {cause}"


def shape_of(part: AssemblyPart) -> CadPart:
    return _read_once(part.mesh, part.unit) if part.mesh else built_from(part.shapes)


def substance_of(part: AssemblyPart) -> Substance:
    given = {key: getattr(part, key) for key in ("density", "friction", "restitution", "color")}
    own = {key: value for key, value in given.items() if value is not None}
    return replace(SUBSTANCES[part.material], **own)


def lay_out(scenario: Scenario) -> Mapping[str, Item]:
    """By name, in the scenario's order. Empty without an assembly."""
    if (assembly := scenario.assembly) is None:
        return {}
    if not (_known and _known[0][0] is scenario):
        seats = _seats(assembly)
        items: dict[str, Item] = {}
        for name, part in assembly.parts.items():
            start = _start(scenario, part, _turn(assembly, name, seats), items)
            own = _seats_for(assembly, name, seats)
            made = shape_of(part), part.material, substance_of(part)
            may_spin = part.target is None and assembly.mode != "sight"
            items[name] = Item(name, *made, part.fixed, start, part.into, own, may_spin)
        _known[:] = [(scenario, items)]
    return _known[0][1]


def notes_on_parts(scenario: Scenario) -> list[str]:
    """For users: how each mesh was read, what was mended, and what cannot go in."""
    notes = []
    for name, item in lay_out(scenario).items():
        if scenario.assembly and scenario.assembly.parts[name].mesh:
            sides = " x ".join(f"{1000 * side:.4g}" for side in np.ptp(item.shape.vertices, axis=0))
            notes.append(f"{name} is {item.shape.unit_text}: {sides} mm, {1000 * item.mass:.4g} g")
            notes += [f"warning: {name}: {warning}" for warning in item.shape.warnings]
        if cause := item.why_it_cannot_go_in():
            notes.append(cause)
    return notes


def bounds(shape: CadPart, pose: Array) -> tuple[Array, Array]:
    """The lowest and highest corner of the box round a shape at a pose."""
    points = moved_by(pose, shape.vertices)
    return points.min(axis=0), points.max(axis=0)


def _seats(assembly: Assembly) -> dict[str, Seat]:
    """Given targets come first, so that the holes that are found are others."""
    seats: dict[str, Seat] = {}
    for name, part in sorted(assembly.parts.items(), key=lambda it: it[1].target is None):
        if part.into is None:
            continue
        fixture = assembly.parts[part.into]
        shapes, up = (shape_of(part), shape_of(fixture)), fixture.pose.matrix()[2, :3]
        taken = [seat for other, seat in seats.items() if assembly.parts[other].into == part.into]
        if part.target is not None:
            seats[name] = seat_at(*shapes, part.target.matrix(), up)
        elif found := find_seat(*shapes, [seat for seat in taken if seat.fits], up):
            seats[name] = found
    return seats


def _seats_for(assembly: Assembly, name: str, seats: dict[str, Seat]) -> tuple[Seat, ...]:
    part = assembly.parts[name]
    if name not in seats:
        return ()
    twins = [
        seats[other]
        for other, it in assembly.parts.items()
        if other != name and other in seats and seats[other].fits
        if it.into == part.into and shape_of(it) is shape_of(part)
        if it.target is None and part.target is None
    ]
    return (seats[name], *twins)


def _turn(assembly: Assembly, name: str, seats: dict[str, Seat]) -> Array:
    part = assembly.parts[name]
    turn = part.pose.matrix()[:3, :3]
    own = [seat for other, seat in seats.items() if assembly.parts[other].into == name]
    if part.hole_up and own:
        turn = Rotation.align_vectors(_UP, turn @ own[0].axis)[0].as_matrix() @ turn
    return turn


def _start(scenario: Scenario, part: AssemblyPart, turn: Array, earlier: dict[str, Item]) -> Array:
    pose = transform((part.pose.x, part.pose.y, part.pose.z))
    offset = pose[:3, 3].copy()
    pose[:3, :3] = turn
    low, high = bounds(shape_of(part), pose)
    underside = np.r_[(low + high)[:2] / 2, low[2]]
    if part.beside is not None:
        other_low, other_high = bounds(earlier[part.beside].shape, earlier[part.beside].start)
        across = other_low[1] - GAP_BESIDE - (high - low)[1] / 2
        place = np.array([(other_low[0] + other_high[0]) / 2, across, other_low[2]]) + offset
    elif part.rests_on is not None:
        place = top_point(scenario.world, part.rests_on, (offset[0], offset[1]))
        place = place + (offset[2] + LIFT) * _UP
    else:
        return pose
    pose[:3, 3] += place - underside
    return pose
