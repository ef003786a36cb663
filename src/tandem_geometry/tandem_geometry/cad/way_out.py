"""The straight way by which a part leaves a given pose in a fixture."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tandem_core.frames import Array, moved_by
from tandem_geometry.cad.axes import axes_of, distinct, frame_along
from tandem_geometry.cad.holes import Profile
from tandem_geometry.cad.mating import ALLOWED_OVERLAP, Mating, Pair, facing
from tandem_geometry.cad.outline_fit import Placing
from tandem_geometry.cad.overlap import TOUCH, Body, depth, overlaps
from tandem_geometry.cad.part_file import CadPart
from tandem_geometry.cad.surface import Surface, surface_of
from tandem_geometry.cad.sweep import Landing, landing

_NEAR = 0.05  # of the smaller body's size: a wall or a face that is as near guides the part


@dataclass(frozen=True)
class Way:
    """`mating` is the hole or pin that it leaves, with both meshes in the fixture's frame."""

    axis: Array
    travel: float
    mating: Mating | None
    overlap: float
    why_not: str


def way_out(part: CadPart, fixture: CadPart, target: Array, up: Array) -> Way:
    """Out of the hole that it is in, else off the face that it lies on, else nearly up."""
    vertices = moved_by(target, part.vertices)
    part = replace(part, vertices=vertices, inertia=part.inertia.moved(target))
    placed = _Placed(part, fixture)
    own, other = (surface_of(it.vertices, it.faces) for it in (part, fixture))
    lines = [*axes_of(other, fixture.inertia.tensor), *axes_of(own, part.inertia.tensor)]
    axes = [sign * it for it in (*lines, up) for sign in (1, -1)]
    axes.sort(key=lambda it: -round(it @ up, 3))
    matings = _matings(own, other, distinct(lines), up)
    if placed.overlap > ALLOWED_OVERLAP:
        why_not = f"the part overlaps the fixture there by {1000 * placed.overlap:.2f} mm"
    else:
        for mating in matings:
            if placed.is_free(mating.pair.axis, mating.travel):
                return Way(mating.pair.axis, mating.travel, mating, placed.overlap, "")
        if free := [it for it in axes if placed.is_free(it)]:
            axis = placed.off_face(free)
            return Way(axis, placed.travel(axis), None, placed.overlap, "")
        why_not = "the fixture blocks every straight way there"
    if matings:
        return Way(matings[0].pair.axis, matings[0].travel, matings[0], placed.overlap, why_not)
    return Way(up, 0.0, None, placed.overlap, why_not)


def _matings(part: Surface, fixture: Surface, lines: list[Array], up: Array) -> list[Mating]:
    """The pins that are in holes as the meshes stand: upwards first, and then the tightest."""
    found, unmoved = [], Placing(1, 0, 0.0)
    for line in lines:
        own, other = Profile(part, frame_along(line)), Profile(fixture, frame_along(line))
        for one, two in ((own, other), (own.flipped(), other.flipped())):
            for male, female in ((one, two), (two, one)):
                if not any(it.loop.is_hole for it in female.stretches):
                    continue
                found += [
                    Mating(Pair(male, pin, female, hole, male is two), unmoved, 0.0)
                    for pin, hole in facing(male, female, unmoved, 0.0)
                    # A part that stands in a large tray merely lies on its floor.
                    if hole.least < 9 * pin.most and female.is_reachable(hole)
                ]
    return sorted(found, key=lambda it: (-round(float(it.pair.axis @ up), 3), it.pair.ratio))


class _Placed:
    """A part and a fixture in one frame."""

    def __init__(self, part: CadPart, fixture: CadPart) -> None:
        self._part = Body(part.vertices, part.faces)
        self._fixture = Body(fixture.vertices, fixture.faces)
        self._near = _NEAR * min(np.ptp(it.vertices, axis=0).max() for it in (part, fixture))
        self.overlap = depth(self._part, np.eye(4), self._fixture, np.eye(4))

    def is_free(self, axis: Array, travel: float = math.inf) -> bool:
        """Whether it can be drawn so far, and then stands clear."""
        room = travel + 2 * ALLOWED_OVERLAP
        # On a taper, a slight overlap ends only after a longer way.
        if self._landing(axis, start=room).lift > ALLOWED_OVERLAP + 20 * self.overlap:
            return False
        if math.isinf(travel):
            return True
        pose = _shifted(room * axis)
        return not overlaps(self._part, pose, self._fixture, np.eye(4), ALLOWED_OVERLAP)

    def off_face(self, free: list[Array]) -> Array:
        """The normal of what it lies on, if that way is free; else the first free way."""
        landings = [self._landing(it) for it in free]
        for found in landings:
            if found.lift > -self._near and self.is_free(found.normal):
                return found.normal
        return free[0]

    def travel(self, axis: Array) -> float:
        """Until no wall is beside it, as in a groove."""
        x, y, _ = self._near * frame_along(axis)
        lift = max(self._landing(axis, it).lift for it in (x, -x, y, -y))
        return lift if lift > 2 * ALLOWED_OVERLAP else 0.0

    def _landing(self, axis: Array, shift: Array | float = 0.0, start: float = math.inf) -> Landing:
        graze = ALLOWED_OVERLAP + 2 * TOUCH
        return landing(self._part.tree, _shifted(shift), self._fixture.tree, axis, graze, start)


def _shifted(shift: Array | float) -> Array:
    pose = np.eye(4)
    pose[:3, 3] = shift
    return pose
