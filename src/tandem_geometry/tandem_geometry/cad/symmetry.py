"""The turns that leave a part filling the same space."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_geometry.cad import box_tree
from tandem_geometry.cad.axes import FLAT, SMOOTH, axes_of, distinct, frame_along
from tandem_geometry.cad.box_tree import Tree
from tandem_geometry.cad.part_file import CadPart
from tandem_geometry.cad.surface import Folds, surface_of
from tandem_geometry.compiled import compiled_lean

MOST_FOLDS = 200
_EXACT = 2e-4  # of the part's radius, by which any surface may miss itself
_SAME_INERTIA = 3e-3


@dataclass(frozen=True)
class Symmetry:
    """In the part's frame. Each of `turns` (n, 3, 3) is about `centre`; the first is no turn.

    A body of revolution may also spin about `axis`, and a sphere about any line.
    """

    centre: Array
    turns: Array
    axis: Array | None = None
    is_sphere: bool = False

    def nearest(self, pose: Array, target: Array) -> Array:
        """Of the poses that fill the same space as `target`, the nearest in angle to `pose`."""
        if self.is_sphere:
            found = pose.copy()
            found[:3, 3] = target[:3, 3] + (target[:3, :3] - pose[:3, :3]).dot(self.centre)
            return found
        moves, turns = self._terms
        traces = turns.dot(target[:3, :3].T.dot(pose[:3, :3]).ravel())
        if self.axis is None:
            return np.asarray(target.dot(moves[traces.argmax()]))
        terms = traces.tolist()
        scores = [terms[it] + math.hypot(*terms[it + 1 : it + 3]) for it in range(0, len(terms), 3)]
        at = 3 * scores.index(max(scores))
        angle = math.atan2(terms[at + 2], terms[at + 1])
        move = np.dot((1.0, math.cos(angle), math.sin(angle)), moves[at : at + 3].reshape(3, 16))
        return np.asarray(target.dot(move.reshape(4, 4)))

    @cached_property
    def _terms(self) -> tuple[Array, Array]:
        """The turns as poses, and as rows of nine numbers.

        With an axis, each is three terms: for 1, and for the cosine and the sine of the spin.
        """
        turns, ones = self.turns, np.ones(len(self.turns))
        if self.axis is not None:
            along = np.outer(self.axis, self.axis)
            spin = np.array([along, np.eye(3) - along, np.cross(np.eye(3), self.axis)])
            turns = (turns[:, None] @ spin).reshape(-1, 3, 3)
            ones = np.tile((1.0, 0.0, 0.0), len(self.turns))
        moves = np.zeros((len(turns), 4, 4))
        moves[:, :3, :3], moves[:, 3, 3] = turns, ones
        moves[:, :3, 3] = np.outer(ones, self.centre) - turns @ self.centre
        return moves, turns.reshape(-1, 9).copy()


def symmetry_of(part: CadPart) -> Symmetry:
    """A surface of 16 or more even facets counts as round."""
    surface, centre = surface_of(part.vertices, part.faces), part.inertia.center
    shape, inertia = _Shape(part, surface.folds), part.inertia.tensor
    if shape.is_sphere():
        return Symmetry(centre, np.eye(3)[None], is_sphere=True)
    axes = distinct([*axes_of(surface, inertia), *np.linalg.eigh(inertia)[1].T])
    # Angles that are no simple share of a full turn.
    spins = [it for it in axes if all(shape.keeps(_turn(it, angle)) for angle in (1.0, 2.4, 0.37))]
    if spins:
        flip = _turn(frame_along(spins[0])[0], math.pi)
        turns = [np.eye(3), flip] if shape.keeps(flip) else [np.eye(3)]
        return Symmetry(centre, np.array(turns), spins[0])
    group = np.eye(3)[None]
    for axis in axes:
        count = shape.folds_about(axis)
        group = _closed(group, _turn(axis, math.tau / count))
        for flip in shape.flips_across(axis, count):
            if _is_in(group, flip) or shape.keeps(flip):
                group = _closed(group, flip)
                break
    return Symmetry(centre, group)


class _Shape:
    """A part about its centre of mass, with points at which to compare it with a turned copy."""

    def __init__(self, part: CadPart, folds: Folds) -> None:
        self._vertices = part.vertices[np.unique(part.faces)] - part.inertia.center
        vertices = part.vertices - part.inertia.center
        self._tree, self._inertia = box_tree.tree_of(vertices, part.faces), part.inertia.tensor
        points = np.vstack([self._vertices, vertices[part.faces].mean(axis=1)])
        self._radius = float(np.linalg.norm(points, axis=1).max())
        # One from each small cell, so that a key counts as much as a finely divided shaft.
        cells = np.floor(points / self._radius * 60).astype(np.int64) @ (1, 2**8, 2**16)
        points = points[np.unique(cells, return_index=True)[1]]
        self._points = np.random.default_rng(0).permutation(points)
        self._sagitta = 1.3 * (1 - math.cos(_facet_angle(folds) / 2))

    def is_sphere(self) -> bool:
        """The middle of a facet that is curved both ways lies deeper than on a cylinder."""
        least = box_tree.nearest(self._tree, (0.0, 0.0, 0.0), 0.0)[0]
        return least > (1 - 3 * self._sagitta - _EXACT) * self._radius

    def keeps(self, turn: Array) -> bool:
        change = turn @ self._inertia @ turn.T - self._inertia
        if np.abs(change).max() > _SAME_INERTIA * np.trace(self._inertia):
            return False
        # Facets lie inside the round surface by a share of its radius, which is not the length.
        slimmest = np.linalg.eigh(self._inertia)[1][:, 0]
        axis = Rotation.from_matrix(turn).as_rotvec()
        is_flip = np.trace(turn) < -0.999
        line = slimmest if is_flip and self._is_long else axis / np.linalg.norm(axis)
        radii = np.linalg.norm(np.cross(self._points, line), axis=1)
        if is_flip and not self._is_long:
            radii = np.linalg.norm(self._points, axis=1)
        allowed = self._sagitta * radii + _EXACT * self._radius
        return all(_lie_on(self._tree, self._points @ it, allowed) for it in (turn, turn.T))

    @cached_property
    def _is_long(self) -> bool:
        least, middle, _ = np.linalg.eigvalsh(self._inertia)
        return bool(least < 0.5 * middle)

    def folds_about(self, axis: Array) -> int:
        """Into how many equal turns the full one divides."""
        most = MOST_FOLDS if self._is_even_about(axis) else 2
        points = self._points[:64]
        allowed = np.full(len(points), (self._sagitta + _EXACT) * self._radius)
        counts = np.arange(most, 1, -1)
        # Far turns come first: a small one moves a lone feature too little to show.
        far = Rotation.from_rotvec(np.outer(math.tau * (counts // 2) / counts, axis)).as_matrix()
        for count, turn in zip(counts.tolist(), far, strict=True):
            steps = sorted({1, count // 2, count // 3, count // 5, count // 7} - {0})
            if _lie_on(self._tree, points @ turn, allowed) and all(
                self.keeps(_turn(axis, math.tau * it / count)) for it in steps
            ):
                return int(count)
        return 1

    def _is_even_about(self, axis: Array) -> bool:
        turn = _turn(axis, 1.0)
        change = turn @ self._inertia @ turn.T - self._inertia
        return bool(np.abs(change).max() <= _SAME_INERTIA * np.trace(self._inertia))

    def flips_across(self, axis: Array, count: int) -> list[Array]:
        """Half turns across the axis that take a corner that is farthest from it to another."""
        if not self._is_even_about(axis):
            return []  # the axes of inertia are then well defined, and each is tried
        frame = frame_along(axis)
        x, y, z = (self._vertices @ frame.T).T
        radii, bearings, exact = np.hypot(x, y), np.arctan2(y, x), _EXACT * self._radius
        farthest = np.flatnonzero(radii > radii.max() - exact)
        first = farthest[np.abs(z[farthest]).argmax()]
        others = farthest[np.abs(z[farthest] + z[first]) < 2 * exact]
        halves = (bearings[first] + bearings[others]) / 2 % (math.pi / count)
        halves = halves[np.unique(np.round(halves, 3), return_index=True)[1]][:100]
        return [_turn(np.array([math.cos(it), math.sin(it), 0]) @ frame, math.pi) for it in halves]


def _facet_angle(folds: Folds) -> float:
    """Between the facets of the coarser round surfaces; the two edges of a flat do not sway it."""
    angles, lengths = np.abs(folds.angles), folds.lengths
    is_smooth = (angles > FLAT) & (angles < SMOOTH)
    if is_smooth.sum() < 12:
        return 0.0
    order = np.argsort(angles[is_smooth])
    totals = np.cumsum(lengths[is_smooth][order])
    return float(angles[is_smooth][order][np.searchsorted(totals, 0.85 * totals[-1])])


def _turn(axis: Array, angle: float) -> Array:
    return np.asarray(Rotation.from_rotvec(angle * axis).as_matrix())


def _is_in(group: Array, turn: Array) -> bool:
    return bool((group.reshape(-1, 9) @ turn.ravel()).max() > 1 + 2 * math.cos(2 / MOST_FOLDS))


def _closed(group: Array, turn: Array) -> Array:
    """With the turn and all products; as it was if they have no end, as nearly equal ones may."""
    if _is_in(group, turn):
        return group
    found, waiting = group, [turn]
    while waiting:
        if _is_in(found, first := waiting.pop()):
            continue
        found = np.concatenate([found, group @ first])
        if len(found) > 2 * MOST_FOLDS:
            return group
        waiting += [*(first @ group), first @ turn]
    return found


@compiled_lean
def _lie_on(tree: Tree, points: Array, allowed: Array) -> bool:
    for number in range(len(points)):
        point = points[number, 0], points[number, 1], points[number, 2]
        if box_tree.nearest(tree, point, allowed[number])[0] > allowed[number]:
            return False
    return True
