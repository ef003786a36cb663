"""The holes and pins of a mesh along one axis, as stretches over which a section changes little."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.spatial import ConvexHull

from tandem_core.frames import Array
from tandem_geometry.cad.sections import Loop, Slicer
from tandem_geometry.cad.surface import Surface

STRAIGHT = 5e-4  # the tangent of a wall's lean
_STEEPEST_CONE = math.tan(math.radians(61))  # a countersink's or a drill point's is less
_HALF_TURN = np.diag([1.0, -1.0, -1.0])
# Loops that continue each other, each with the levels below and above it.
Run = list[tuple[float, float, Loop]]


@dataclass(frozen=True, eq=False)
class Stretch:
    """A length of a hole or of a pin, with its section half way and its range of areas."""

    low: float
    high: float
    loop: Loop
    least: float
    most: float

    @property
    def length(self) -> float:
        return self.high - self.low

    @property
    def is_tapered(self) -> bool:
        return self.most > self.least


@dataclass(frozen=True)
class End:
    """Where a hole opens or a pin ends.

    `height` is the middle of a slanted rim, and `farthest` its extreme. `loop` is the last one.
    """

    height: float
    farthest: float
    loop: Loop


class Profile:
    """A mesh seen along the last row of the turn `frame`, which is called up."""

    def __init__(self, surface: Surface, frame: Array, reverse: "Profile | None" = None) -> None:
        self.surface, self.frame, self._reverse = surface, frame, reverse

    def flipped(self) -> "Profile":
        return Profile(self.surface, _HALF_TURN @ self.frame, self)

    @cached_property
    def slicer(self) -> Slicer:
        return Slicer(self.surface, self.frame)

    @cached_property
    def levels(self) -> Array:
        return -self._reverse.levels[::-1] if self._reverse else self.slicer.levels()

    @cached_property
    def stretches(self) -> list[Stretch]:
        if self._reverse:
            found = self._reverse.stretches
            return [
                Stretch(-it.high, -it.low, it.loop.flipped(), it.least, it.most) for it in found
            ]
        found = [stretch for run in self._runs() if (stretch := self._stretch(run))]
        return [it for it in found if not _is_lead_in(it, found)]

    def loops(self, height: float) -> list[Loop]:
        return self.slicer.loops(height)

    def section(self, stretch: Stretch, height: float) -> Loop:
        if not stretch.is_tapered:
            return stretch.loop
        return _continuation(stretch.loop, self.loops(height)) or stretch.loop

    def onwards(self, stretch: Stretch, sign: int) -> Iterator[tuple[float, Loop | None]]:
        """Heights above (+1) or below (-1) a stretch, each with the loop that continues it."""
        start = stretch.high if sign > 0 else stretch.low
        for height in ((self.levels[1:] + self.levels[:-1]) / 2)[::sign].tolist():
            if sign * (height - start) > 0:
                yield height, _continuation(stretch.loop, self.loops(height))

    def is_solid(self, point: Array, height: float) -> bool:
        around = [it for it in self.loops(height) if _is_near(it, point) and it.surrounds(point)]
        return sum(-1 if it.is_hole else 1 for it in around) > 0

    def is_reachable(self, stretch: Stretch) -> bool:
        """Whether a hole is no narrower above, or a pin no wider below."""
        is_hole = stretch.loop.is_hole
        for height, loop in self.onwards(stretch, 1 if is_hole else -1):
            if loop is None:
                return not (is_hole and self.is_solid(stretch.loop.inner_point, height))
            if loop.area < 0.8 * stretch.least if is_hole else loop.area > 1.25 * stretch.most:
                return False
        return True

    def end(self, stretch: Stretch, sign: int, widest: float = math.inf, gap: float = 0.0) -> End:
        """Where the loops above (+1) or below (-1) a stretch cease, or pass the area `widest`.

        A hole goes on after a break that is shorter than `gap`, such as a cross hole.
        """
        last, beyond = stretch.loop, None
        reached = stretch.high if sign > 0 else stretch.low
        for height, loop in self.onwards(stretch, sign):
            if loop and loop.area <= (widest if beyond is None else 2 * stretch.most):
                last, beyond, reached = loop, None, height
                continue
            beyond = height if beyond is None else beyond
            if abs(height - reached) > gap or self.is_solid(stretch.loop.inner_point, height):
                break
        # The end is at the height of some corner, which need not be one of the levels.
        heights = self.slicer.heights[::sign]
        between = (heights[1:] + heights[:-1]) / 2
        low = int(np.searchsorted(sign * between, sign * last.height, "right")) - 1
        high = len(between) if beyond is None else np.searchsorted(sign * between, sign * beyond)
        probe = high - 1
        while high - low > 1:
            loop = _continuation(stretch.loop, self.loops(float(between[probe])))
            if loop and loop.area <= widest:
                low, last = int(probe), loop
            else:
                high = probe
            probe = (low + high) // 2
        closed = sign * heights[low + 1]
        rim = (self.slicer.highs if sign > 0 else -self.slicer.lows)[last.faces]
        lengths = np.abs(np.roll(last.corners, -1) - last.corners)
        is_level = lengths[rim < closed + self.slicer.tolerance].sum() > 0.4 * lengths.sum()
        height = closed if is_level else (closed + rim.max()) / 2
        edge = float(sign * closed - sign * min(self.slicer.tolerance, stretch.length / 4))
        last = _continuation(last, self.loops(edge)) or last
        return End(float(sign * height), float(sign * max(closed, rim.max())), last)

    def _runs(self) -> list[Run]:
        runs: list[Run] = []
        growing: list[Run] = []
        for low, high in pairwise(self.levels.tolist()):
            before, growing = growing, []
            centres = np.array([it[-1][2].centre for it in before]).reshape(-1, 2)
            for loop in self.loops((low + high) / 2):
                near = np.flatnonzero(((centres - loop.centre) ** 2).sum(axis=1) < 0.02 * loop.area)
                run = next((before[it] for it in near if _goes_on(before[it], loop, low)), None)
                if run is None:
                    runs.append(run := [])
                run.append((low, high, loop))
                growing.append(run)
        return runs

    def _stretch(self, run: Run) -> Stretch | None:
        low, high, loops = run[0][0], run[-1][1], [it[2] for it in run]
        loop = min(loops, key=lambda it: abs(it.height - (low + high) / 2))
        if high - low < 0.005 * math.sqrt(loop.area):
            return None
        if loop.is_steep and (thread := _thread(run)):
            low, high, loop = thread[0][0], thread[-1][1], self._envelope([it[2] for it in thread])
        if loop.is_steep and not _is_cone(loop):
            return None
        is_even = abs(loop.growth) < 0.3 * loop.slope * loop.perimeter
        if is_even and loop.drift > max(0.7 * loop.slope, 4 * STRAIGHT):
            return None  # it is straight along another axis
        if loop.slope <= STRAIGHT:
            return Stretch(low, high, loop, loop.area, loop.area)
        areas = [_area_at(loops[0], low), _area_at(loops[-1], high), *(it.area for it in loops)]
        return Stretch(low, high, loop, max(min(areas), 1e-3 * loop.area), max(areas))

    def _envelope(self, loops: list[Loop]) -> Loop:
        """The outline of a thread's crests."""
        centre = complex(*np.mean([it.centre for it in loops], axis=0))
        cut = np.concatenate([it.corners for it in loops]) - centre
        corners, heights = self.slicer.vertices @ (1, 1j, 0) - centre, self.slicer.vertices[:, 2]
        is_own = (heights >= loops[0].height) & (heights <= loops[-1].height)
        is_own &= np.abs(np.abs(corners) / np.abs(cut).mean() - 1) < 0.25
        own, middle = np.r_[corners[is_own], cut], loops[len(loops) // 2]
        # Mirrored in a circle, a hole's innermost points are the outermost.
        mirrored = 1 / own.conj() if middle.is_hole else own
        start = own[ConvexHull(np.c_[mirrored.real, mirrored.imag]).vertices]
        end = np.roll(start, -1)
        doubled = (start.conj() * end).imag
        centroid = centre + doubled @ (start + end) / (3 * doubled.sum())
        return Loop(
            middle.height,
            centre + start,
            np.resize(middle.faces, len(start)),
            middle.is_hole,
            float(doubled.sum() / 2),
            np.array([centroid.real, centroid.imag]),
            float(np.abs(end - start).sum()),
            slope=0.0,
            is_steep=False,
            growth=0.0,
            drift=0.0,
        )


def are_in_line(one: Loop, other: Loop) -> bool:
    """Whether one lies over the middle of the other."""
    small, large = sorted((one, other), key=lambda it: it.area)
    return _is_near(large, small.centre) and large.surrounds(small.inner_point)


def _is_near(loop: Loop, point: Array) -> bool:
    return math.dist(loop.centre, point) < loop.perimeter / 2


def _continuation(loop: Loop, others: list[Loop]) -> Loop | None:
    """Of those of its kind that are in line with it, the likest in area."""
    found = [it for it in others if it.is_hole == loop.is_hole and are_in_line(it, loop)]
    return min(found, key=lambda it: abs(math.log(it.area / loop.area)), default=None)


def _area_at(loop: Loop, height: float) -> float:
    """If its walls went on as they are."""
    return loop.area * max(0.0, 1 + loop.growth * (height - loop.height) / (2 * loop.area)) ** 2


def _goes_on(run: Run, loop: Loop, level: float) -> bool:
    first, last = run[0][2], run[-1][2]
    kinds = [(it.is_hole, it.slope > STRAIGHT, it.is_steep) for it in (last, loop)]
    if kinds[0] != kinds[1] or last.height > level:
        return False
    if loop.is_steep:
        is_upright = math.dist(first.centre, loop.centre) < 0.15 * math.sqrt(loop.area)
        if is_upright and abs(loop.area / last.area - 1) < 0.08:
            return True
    step = abs(_area_at(last, level) - _area_at(loop, level))
    return step < (1e-2 if loop.slope > STRAIGHT else 2e-4) * loop.area


def _thread(run: Run) -> Run:
    """The part of a run of steep loops that keeps its area and goes nowhere, if that is long."""
    areas = np.array([it[2].area for it in run])
    even = np.flatnonzero(np.abs(areas / np.median(areas) - 1) < 0.04)
    if len(even) < 4 or len(even) < 0.7 * (even[-1] - even[0]):
        return []
    first, last = run[even[0]][2], run[even[-1]][2]
    length, drift = last.height - first.height, math.dist(first.centre, last.centre)
    is_thread = length > 0.3 * math.sqrt(first.area) and drift < 0.25 * length
    return run[even[0] : even[-1] + 1] if is_thread and _is_compact(first) else []


def _is_compact(loop: Loop) -> bool:
    """Whether it is nearly as short as a circle of its area."""
    return loop.perimeter**2 < 1.15 * 4 * math.pi * loop.area


def _is_cone(loop: Loop) -> bool:
    return loop.slope < _STEEPEST_CONE and loop.drift < 0.01 and _is_compact(loop)


def _is_lead_in(stretch: Stretch, others: list[Stretch]) -> bool:
    """Whether it is a chamfer, the point of a straight pin, or the funnel of a straight hole."""
    if not stretch.is_tapered:
        return False
    is_hole = stretch.loop.is_hole
    if stretch.loop.is_steep:
        own = (it for it in others if it.loop.is_hole == is_hole and it.length > stretch.length / 4)
        gentle = (it.loop for it in own if not it.loop.is_steep)
        return any(are_in_line(it, stretch.loop) for it in gentle)
    for it in others:
        if it.is_tapered or it.loop.is_hole != is_hole or it.length < stretch.length / 2:
            continue
        is_next = max(it.low - stretch.high, stretch.low - it.high) < stretch.length
        ratio = it.least / (stretch.least if is_hole else stretch.most)
        if is_next and abs(ratio - 1) < 0.1 and are_in_line(it.loop, stretch.loop):
            return True
    return False
