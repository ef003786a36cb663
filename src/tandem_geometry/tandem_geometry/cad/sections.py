"""The loops in which planes cut a mesh, which need not be a manifold."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull

from tandem_core.frames import Array
from tandem_geometry.cad.surface import Surface
from tandem_geometry.compiled import compiled_lean

SAME_LEVEL = 4e-5  # of the mesh's size
_STRAIGHTENED = 5e-7  # metres by which leaving out a corner may move an outline
_STEEP = math.sin(math.radians(16))  # a wall that leans more is a chamfer, and less a taper
_MOST_LEVELS = 40
_WIDEST_SEAM = 25  # times the tolerance of levels


@dataclass(frozen=True, eq=False)
class Loop:
    """The outline of material, or of a hole in it, at one height."""

    height: float
    corners: Array  # complex, x + iy; anticlockwise, and some may be in line
    faces: Array  # the face that each side was cut from
    is_hole: bool
    area: float
    centre: Array
    perimeter: float
    slope: float  # of its walls against the axis, as the mean of the tangents' sizes
    is_steep: bool  # more than a little of its walls leans as a chamfer does
    growth: float  # of its area with height
    drift: float  # of its centre with height

    @cached_property
    def points(self) -> Array:
        """The corners (n, 2) that give it its shape."""
        return _simplified(self.corners)

    @cached_property
    def widths(self) -> tuple[float, float]:
        """The least and the greatest distance between the jaws of a calliper."""
        points = self.points - self.centre
        hull = ConvexHull(points, qhull_options="QJ")
        angles = np.linspace(0, math.pi, 180, endpoint=False)
        jaws = np.vstack([hull.equations[:, :2], np.c_[np.cos(angles), np.sin(angles)]])
        widths = np.ptp(points[hull.vertices] @ jaws.T, axis=0)
        return float(widths.min()), float(widths.max())

    @cached_property
    def is_round(self) -> bool:
        return self.widths[1] < 1.03 * self.widths[0] and self.area > 0.76 * self.widths[0] ** 2

    def surrounds(self, point: Array) -> bool:
        arms = (self.corners - complex(*point)).conj()
        turns = np.angle(arms[:-1] * arms[1:].conj()).sum() + np.angle(arms[-1] * arms[0].conj())
        return bool(abs(turns) > math.pi)

    @cached_property
    def inner_point(self) -> Array:
        """The centre, or else the middle of the longest chord along x through it."""
        if self.surrounds(self.centre):
            return self.centre
        start = self.corners - complex(*self.centre)
        end = np.roll(start, -1)
        is_cut = (start.imag > 0) != (end.imag > 0)
        start, run = start[is_cut], (end - start)[is_cut]
        cuts = np.sort(start.real - run.real * start.imag / run.imag)
        chords = cuts[: len(cuts) // 2 * 2].reshape(-1, 2)
        middle = chords[np.ptp(chords, axis=1).argmax()].mean() if len(chords) else 0.0
        return np.asarray(self.centre + np.array([middle, 0.0]))

    def flipped(self) -> "Loop":
        """As it is seen after half a turn about x."""
        return replace(
            self,
            height=-self.height,
            corners=self.corners[::-1].conj(),
            faces=np.roll(self.faces[::-1], -1),
            centre=self.centre * (1, -1),
            growth=-self.growth,
        )


class Slicer:
    """Cuts a mesh across the last row of the turn `frame`, and gives loops in that frame."""

    def __init__(self, surface: Surface, frame: Array) -> None:
        self._surface, self.vertices = surface, surface.vertices @ frame.T
        self._rises = surface.normals @ frame[2]
        first, second, third = self.vertices[:, 2][surface.faces.T]
        self.lows = np.minimum(np.minimum(first, second), third)
        self.highs = np.maximum(np.maximum(first, second), third)
        self.bottom, self.top = float(self.lows.min()), float(self.highs.max())
        self.tolerance = SAME_LEVEL * surface.size
        self._cuts: dict[float, list[Loop]] = {}

    @cached_property
    def heights(self) -> Array:
        """Those of all corners, ascending. Loops join, part or end only there."""
        heights = np.unique(np.clip(self.vertices[:, 2], self.bottom, self.top))
        cells = np.unique(np.floor(heights / self.tolerance), return_index=True)[1]
        heights = heights[cells]
        return np.asarray(heights[np.r_[True, np.diff(heights) > self.tolerance / 2]])

    def levels(self) -> Array:
        """The heights at which the section changes most, ascending, with both ends."""
        seen = np.where(np.abs(self._rises) > 1e-3, np.abs(self._rises) * self._surface.areas, 0)
        cells = np.searchsorted(self.heights, self.vertices[:, 2] + self.tolerance / 2, "right")
        cells = np.maximum(cells - 1, 0)[self._surface.faces.T]
        ends = np.r_[cells.min(axis=0), cells.max(axis=0)]
        weights = np.bincount(ends, np.tile(seen, 2), len(self.heights))
        weights[[0, -1]] = np.inf
        changes = np.flatnonzero(weights)
        if len(changes) > _MOST_LEVELS:
            # The heaviest of each stretch as well, so that a small feature has levels near it.
            changes = changes[np.argsort(-weights[changes], kind="stable")]
            bins = (self.heights[changes] - self.bottom) / (self.top - self.bottom) * _MOST_LEVELS
            spread = np.unique((bins / 2).astype(int), return_index=True)[1]
            changes = np.union1d(changes[: _MOST_LEVELS // 2], changes[spread])
        return np.asarray(self.heights[changes])

    def loops(self, height: float) -> list[Loop]:
        if height not in self._cuts:
            self._cuts[height] = self._cut(height)
        return self._cuts[height]

    def _cut(self, height: float) -> list[Loop]:
        faces = np.flatnonzero((self.lows <= height) & (self.highs > height))
        count, surface = len(faces), self._surface
        ends, following = np.empty((count, 2), complex), np.empty(count, np.int64)
        _cross(self.vertices, surface.faces, surface.neighbours, faces, height, ends, following)
        following = np.where(following < 0, -1, np.searchsorted(faces, following))
        is_loose = np.ones(count, bool)
        is_loose[following[following >= 0]] = False
        order, firsts = np.empty(count, np.int64), np.zeros(count, bool)
        _walk(
            ends, following, np.flatnonzero(is_loose), _WIDEST_SEAM * self.tolerance, order, firsts
        )
        return self._gathered(height, ends[order, 0], faces[order], firsts) if count else []

    def _gathered(self, height: float, corners: Array, faces: Array, is_first: Array) -> list[Loop]:
        """The corners come loop by loop, with the material on their left."""
        firsts = np.flatnonzero(is_first)
        stops = np.append(firsts[1:], len(faces))
        start = corners - np.repeat(corners[firsts], stops - firsts)
        end = np.append(start[1:], 0)
        doubled, lengths, rises = (start.conj() * end).imag, np.abs(end - start), self._rises[faces]
        flare = -lengths * rises / np.sqrt(np.maximum(1 - rises**2, 1e-12))
        terms = doubled / 2, lengths, np.abs(flare), lengths * (np.abs(rises) > _STEEP), flare
        sums = np.add.reduceat(np.array(terms), firsts, axis=1).T.tolist()
        moments = np.add.reduceat(
            (start + end) * (doubled / 6, flare / 2), firsts, axis=1
        ).T.tolist()
        loops = []
        for first, stop, (area, length, lean, steep, growth), (moment, moving) in zip(
            firsts.tolist(), stops.tolist(), sums, moments, strict=True
        ):
            if abs(area) <= self.tolerance * length:
                continue
            own, cut, centre = (
                corners[first:stop],
                faces[first:stop],
                corners[first] + moment / area,
            )
            if area < 0:
                own, cut = own[::-1], np.roll(cut[::-1], -1)
            sizes = abs(area), np.array([centre.real, centre.imag]), length, lean / length
            changes = growth if area > 0 else -growth, abs((moving - growth * moment / area) / area)
            loops.append(Loop(height, own, cut, area < 0, *sizes, steep > 0.1 * length, *changes))
        return loops


@compiled_lean
def _cross(
    vertices: Array,
    faces: Array,
    neighbours: Array,
    cut: Array,
    height: float,
    ends: Array,
    following: Array,
) -> None:
    """Where the plane enters and leaves each cut face, and the face that it goes on into."""
    for number in range(len(cut)):
        for corner in range(3):
            one, two = faces[cut[number], corner], faces[cut[number], (corner + 1) % 3]
            leaves = vertices[two, 2] > height
            if (vertices[one, 2] > height) == leaves:
                continue
            share = (height - vertices[one, 2]) / (vertices[two, 2] - vertices[one, 2])
            x = vertices[one, 0] + share * (vertices[two, 0] - vertices[one, 0])
            y = vertices[one, 1] + share * (vertices[two, 1] - vertices[one, 1])
            ends[number, int(leaves)] = complex(x, y)
            if leaves:
                following[number] = neighbours[cut[number], corner]


@compiled_lean
def _walk(
    ends: Array, following: Array, loose: Array, widest: float, order: Array, firsts: Array
) -> None:
    """Orders the sides loop by loop. At a seam it goes on with the nearest `loose` start."""
    walked, count = -2, 0
    for number in range(len(loose) + len(following)):
        first = loose[number] if number < len(loose) else number - len(loose)
        side = first
        while side >= 0 and following[side] != walked:
            order[count], firsts[count] = side, side == first
            count += 1
            last, side = side, following[side]
            following[last] = walked
            if side >= 0:
                continue
            least = widest * widest
            for other in loose:
                gap = ends[other, 0] - ends[last, 1]
                square = gap.real * gap.real + gap.imag * gap.imag
                if square < least and (other == first or following[other] != walked):
                    side, least = other, square


def _simplified(corners: Array) -> Array:
    """By Douglas and Peucker's method, from the corner that is farthest out."""
    ring = np.roll(corners, -int(np.abs(corners - corners.mean()).argmax()))
    ring, places = np.r_[ring, ring[0]], np.arange(len(ring))
    kept = np.array([0, np.abs(ring - ring[0]).argmax(), len(ring) - 1])
    while True:
        runs = np.searchsorted(kept, places, "right") - 1
        chords = np.diff(ring[kept])[runs]
        errors = np.abs(((ring[:-1] - ring[kept[runs]]) * np.exp(-1j * np.angle(chords))).imag)
        worst = np.maximum.reduceat(errors, kept[:-1])[runs]
        added = np.flatnonzero((errors == worst) & (errors > _STRAIGHTENED))
        if not len(added):
            found = ring[kept[:-1]] if len(kept) > 3 else corners
            return np.column_stack([found.real, found.imag])
        kept = np.union1d(kept, added[np.unique(runs[added], return_index=True)[1]])
