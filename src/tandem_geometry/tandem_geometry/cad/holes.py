"""The holes and pins of a mesh along one axis, as stretches over which a section changes little."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.spatial import ConvexHull

from tandem_core.frames import Array
from tandem_geometry.cad.part_file import CadPart
from tandem_geometry.cad.sections import Loop, Slicer

STRAIGHT = 5e-4  # the tangent of a wall's lean
STEEPEST_TAPER = math.tan(math.radians(16))  # a wall that leans more is a chamfer
_HALF_TURN = np.diag([1.0, -1.0, -1.0])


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

    def __init__(self, part: CadPart, frame: Array, reverse: "Profile | None" = None) -> None:
        self.part, self.frame, self._reverse = part, frame, reverse

    def flipped(self) -> "Profile":
        return Profile(self.part, _HALF_TURN @ self.frame, self)

    @cached_property
    def slicer(self) -> Slicer:
        return Slicer(self.part.vertices, self.part.faces, self.frame)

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
        lengths = np.linalg.norm(last.segments[:, 1] - last.segments[:, 0], axis=1)
        is_level = lengths[rim < closed + self.slicer.tolerance].sum() > 0.4 * lengths.sum()
        height = closed if is_level else (closed + rim.max()) / 2
        edge = float(sign * closed - sign * min(self.slicer.tolerance, stretch.length) / 4)
        last = _continuation(last, self.loops(edge)) or last
        return End(float(sign * height), float(sign * max(closed, rim.max())), last)

    def _runs(self) -> list[list[tuple[float, float, Loop]]]:
        """Loops that continue each other, each with the levels below and above it."""
        runs: list[list[tuple[float, float, Loop]]] = []
        growing: list[list[tuple[float, float, Loop]]] = []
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

    def _stretch(self, run: list[tuple[float, float, Loop]]) -> Stretch | None:
        low, high, loops = run[0][0], run[-1][1], [it[2] for it in run]
        loop = min(loops, key=lambda it: abs(it.height - (low + high) / 2))
        if high - low < 0.005 * math.sqrt(loop.area):
            return None
        if loop.slope > STEEPEST_TAPER:
            if not _is_thread(loops):
                return None
            loop = self._envelope(loops)
        if loop.slope <= STRAIGHT:
            return Stretch(low, high, loop, loop.area, loop.area)
        areas = [_area_at(loops[0], low), _area_at(loops[-1], high), *(it.area for it in loops)]
        return Stretch(low, high, loop, max(min(areas), 1e-3 * loop.area), max(areas))

    def _envelope(self, loops: list[Loop]) -> Loop:
        """The outline of a thread's crests."""
        centre = np.mean([it.centre for it in loops], axis=0)
        radius = max(np.linalg.norm(it.segments - centre, axis=2).max() for it in loops)
        corners = self.part.vertices @ self.frame.T - (*centre, 0)
        squares = (corners[:, :2] ** 2).sum(axis=1)
        is_own = (corners[:, 2] >= loops[0].height) & (corners[:, 2] <= loops[-1].height)
        own = corners[is_own & (squares < (1.05 * radius) ** 2), :2]
        own = np.vstack([own, *(it.segments[:, 0] - centre for it in loops)])
        middle = loops[len(loops) // 2]
        # Mirrored in a circle, a hole's innermost points are the outermost.
        hull = ConvexHull(own / (own**2).sum(axis=1, keepdims=True) if middle.is_hole else own)
        points = own[hull.vertices]
        sides = np.roll(points, -1, axis=0) - points
        doubled = points[:, 0] * sides[:, 1] - points[:, 1] * sides[:, 0]
        segments = centre + np.stack([points, points + sides], axis=1)
        return Loop(
            middle.height,
            segments[:, ::-1] if middle.is_hole else segments,
            np.resize(middle.faces, len(points)),
            middle.is_hole,
            float(doubled.sum() / 2),
            centre + doubled @ (2 * points + sides) / (3 * doubled.sum()),
            float(np.linalg.norm(sides, axis=1).sum()),
            slope=0.0,
            growth=0.0,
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


def _goes_on(run: list[tuple[float, float, Loop]], loop: Loop, level: float) -> bool:
    first, last = run[0][2], run[-1][2]
    kinds = [(it.is_hole, it.slope > STRAIGHT, it.slope > STEEPEST_TAPER) for it in (last, loop)]
    if kinds[0] != kinds[1] or last.height > level:
        return False
    if loop.slope > STEEPEST_TAPER:
        is_upright = math.dist(first.centre, loop.centre) < 0.15 * math.sqrt(loop.area)
        return is_upright and abs(loop.area / last.area - 1) < 0.03
    step = abs(_area_at(last, level) - _area_at(loop, level))
    return step < (1e-2 if loop.slope > STRAIGHT else 2e-4) * loop.area


def _is_thread(loops: list[Loop]) -> bool:
    """Steep walls whose section keeps its area, and goes nowhere."""
    length, size = loops[-1].height - loops[0].height, math.sqrt(loops[0].area)
    drift = math.dist(loops[0].centre, loops[-1].centre)
    is_even = all(abs(it.growth) < 0.3 * it.slope * it.perimeter for it in loops)
    return len(loops) > 3 and is_even and length > 0.3 * size and drift < 0.25 * length


def _is_lead_in(stretch: Stretch, others: list[Stretch]) -> bool:
    """Whether it is the point of a straight pin, or the funnel of a straight hole."""
    if not stretch.is_tapered:
        return False
    is_hole = stretch.loop.is_hole
    for it in others:
        if it.is_tapered or it.loop.is_hole != is_hole or it.length < stretch.length / 2:
            continue
        is_next = max(it.low - stretch.high, stretch.low - it.high) < stretch.length
        ratio = it.least / (stretch.least if is_hole else stretch.most)
        if is_next and abs(ratio - 1) < 0.1 and are_in_line(it.loop, stretch.loop):
            return True
    return False
