"""The loops in which planes cut a mesh, which need not be a manifold."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull, KDTree

from tandem_core.frames import Array

SAME_LEVEL = 1e-5  # of the mesh's size
_STRAIGHTENED = 5e-7  # metres by which leaving out a corner may move an outline
_MOST_LEVELS = 40


@dataclass(frozen=True, eq=False)
class Loop:
    """The outline of material, or of a hole in it, at one height."""

    height: float
    segments: Array  # (n, 2, 2), in no order, with the material on their left
    faces: Array  # the face that each was cut from
    is_hole: bool
    area: float
    centre: Array
    perimeter: float
    slope: float  # of its walls against the axis, as the mean of the tangents' sizes
    growth: float  # of its area with height

    @cached_property
    def points(self) -> Array:
        """Its corners (n, 2), anticlockwise."""
        points = _simplified(_chained(self.segments))
        return np.ascontiguousarray(points[::-1] if self.is_hole else points)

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
        start, end = (self.segments - point).transpose(1, 0, 2)
        sines = start[:, 0] * end[:, 1] - start[:, 1] * end[:, 0]
        return bool(abs(np.arctan2(sines, (start * end).sum(axis=1)).sum()) > math.pi)

    @cached_property
    def inner_point(self) -> Array:
        """The centre, or else the middle of the longest chord along x through it."""
        if self.surrounds(self.centre):
            return self.centre
        start, end = (self.segments - self.centre).transpose(1, 0, 2)
        is_cut = (start[:, 1] > 0) != (end[:, 1] > 0)
        start, run = start[is_cut], (end - start)[is_cut]
        cuts = np.sort(start[:, 0] - run[:, 0] * start[:, 1] / run[:, 1])
        chords = cuts[: len(cuts) // 2 * 2].reshape(-1, 2)
        middle = chords[np.ptp(chords, axis=1).argmax()].mean() if len(chords) else 0.0
        return self.centre + np.array([middle, 0.0])

    def flipped(self) -> "Loop":
        """As it is seen after half a turn about x."""
        segments, centre = self.segments[:, ::-1] * (1, -1), self.centre * (1, -1)
        sizes = self.perimeter, self.slope, -self.growth
        return Loop(-self.height, segments, self.faces, self.is_hole, self.area, centre, *sizes)


class Slicer:
    """Cuts a mesh across the last row of the turn `frame`, and gives loops in that frame."""

    def __init__(self, vertices: Array, faces: Array, frame: Array) -> None:
        self.frame = frame
        self._corners = (vertices @ frame.T)[faces]
        first, second, third = self._corners.transpose(1, 0, 2)
        self._spans = np.cross(second - first, third - first)
        self.lows = np.minimum(np.minimum(first[:, 2], second[:, 2]), third[:, 2])
        self.highs = np.maximum(np.maximum(first[:, 2], second[:, 2]), third[:, 2])
        self.bottom, self.top = float(self.lows.min()), float(self.highs.max())
        self.tolerance = SAME_LEVEL * float(np.linalg.norm(np.ptp(vertices, axis=0)))
        self._cuts: dict[float, list[Loop]] = {}

    @cached_property
    def heights(self) -> Array:
        """Those of all corners, ascending. Loops join, part or end only there."""
        heights = np.unique(self._corners[:, :, 2])
        cells = np.unique(np.floor(heights / self.tolerance), return_index=True)[1]
        heights = heights[cells]
        return np.asarray(heights[np.r_[True, np.diff(heights) > self.tolerance / 2]])

    def levels(self) -> Array:
        """The heights at which the section changes most, ascending, with both ends."""
        seen = np.abs(self._spans[:, 2])
        leaning = seen > 1e-3 * np.linalg.norm(self._spans, axis=1)
        ends = np.r_[self.lows[leaning], self.highs[leaning]]
        cells = np.searchsorted(self.heights, ends + self.tolerance / 2, "right") - 1
        weights = np.bincount(cells, np.tile(seen[leaning], 2), len(self.heights))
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
        corners = self._corners[faces]
        above = corners[:, :, 2] > height
        next_above, rows, ends = above[:, [1, 2, 0]], np.arange(len(faces)), []
        for crosses in (above & ~next_above, next_above & ~above):
            edge = crosses.argmax(axis=1)
            start, end = corners[rows, edge], corners[rows, (edge + 1) % 3]
            share = (height - start[:, 2]) / (end[:, 2] - start[:, 2])
            ends.append((start + share[:, None] * (end - start))[:, :2])
        segments = np.stack(ends, axis=1)
        lengths = np.linalg.norm(ends[1] - ends[0], axis=1)
        if (kept := lengths > 1e-4 * self.tolerance).sum() < 3:
            return []
        return self._gathered(height, segments[kept], faces[kept], lengths[kept])

    def _gathered(self, height: float, segments: Array, faces: Array, lengths: Array) -> list[Loop]:
        labels = _labels(segments)
        order = np.argsort(labels, kind="stable")
        members = np.split(order, np.cumsum(np.bincount(labels))[:-1])
        origins = segments[[it[0] for it in members], 0]
        start, end = (segments - origins[labels, None]).transpose(1, 0, 2)
        doubled = start[:, 0] * end[:, 1] - start[:, 1] * end[:, 0]
        spans = self._spans[faces]
        flare = -lengths * spans[:, 2] / np.maximum(np.hypot(spans[:, 0], spans[:, 1]), 1e-300)
        terms = (doubled / 2, lengths, np.abs(flare), flare, *(doubled * (start + end).T / 6))
        sums = np.array([np.bincount(labels, it) for it in terms]).T
        loops = []
        for own, origin, (area, length, lean, growth, *moment) in zip(
            members, origins, sums.tolist(), strict=True
        ):
            if abs(area) > self.tolerance * length:
                centre, sign = origin + np.array(moment) / area, math.copysign(1, area)
                sizes = abs(area), centre, length, lean / length, sign * growth
                loops.append(Loop(height, segments[own], faces[own], area < 0, *sizes))
        return loops


def _labels(segments: Array) -> Array:
    """A number for each loop. Each end is joined to the nearest start, which bridges seams."""
    count, links = len(segments), []
    own = np.arange(count)
    for side in (0, 1):
        tree = KDTree(segments[:, side], balanced_tree=False, compact_nodes=False)
        gaps, near = tree.query(segments[:, 1 - side], k=2)
        links.append(np.where(near[:, 0] == own, near[:, 1], near[:, 0]))
        if gaps[:, 0].max() < 1e-12 < gaps[:, 1].min():
            break
    pairs = np.tile(own, len(links)), np.concatenate(links)
    graph = coo_array((np.ones(len(pairs[0]), bool), pairs), (count, count))
    return np.asarray(connected_components(graph, directed=False)[1])


def _chained(segments: Array) -> Array:
    """Their starts, in the order of a walk along them."""
    starts, count = segments[:, 0], len(segments)
    near = KDTree(starts).query(segments[:, 1], k=min(4, count))[1].tolist()
    first = int(np.linalg.norm(segments[:, 1] - starts, axis=1).argmax())
    walk, is_left = [first], [it != first for it in range(count)]
    while len(walk) < count:
        following = next((it for it in near[walk[-1]] if is_left[it] or it == first), None)
        if following is None:
            gaps = np.linalg.norm(starts - segments[walk[-1], 1], axis=1)
            following = min((first, *np.flatnonzero(is_left)), key=gaps.__getitem__)
        if following == first:
            break
        is_left[following] = False
        walk.append(following)
    return np.asarray(starts[walk] if len(walk) > 2 else starts)


def _simplified(points: Array) -> Array:
    """By Douglas and Peucker's method, from the point that is farthest out."""
    first = int(np.linalg.norm(points - points.mean(axis=0), axis=1).argmax())
    ring = np.roll(points @ (1, 1j), -first)
    ring, places = np.r_[ring, ring[0]], np.arange(len(ring))
    kept = np.array([0, np.abs(ring - ring[0]).argmax(), len(ring) - 1])
    while True:
        runs = np.searchsorted(kept, places, "right") - 1
        chords = np.diff(ring[kept])[runs]
        errors = np.abs(((ring[:-1] - ring[kept[runs]]) * np.exp(-1j * np.angle(chords))).imag)
        worst = np.maximum.reduceat(errors, kept[:-1])[runs]
        added = np.flatnonzero((errors == worst) & (errors > _STRAIGHTENED))
        if not len(added):
            return np.c_[ring[kept[:-1]].real, ring[kept[:-1]].imag] if len(kept) > 3 else points
        kept = np.union1d(kept, added[np.unique(runs[added], return_index=True)[1]])
