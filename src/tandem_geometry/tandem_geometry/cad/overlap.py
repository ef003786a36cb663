"""How deep two solids are in each other, from their triangles alone. See docs/seats.md.

The depth is the greatest distance from a point of one's surface, inside the other, to the other's
surface. Any such point bounds it from below, and any shift that parts the solids from above. Where
a few guesses do not make those bounds meet, the surfaces are searched.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tandem_core.frames import Array, moved_by
from tandem_geometry.cad import box_tree
from tandem_geometry.cad.crossings import crossing_pair
from tandem_geometry.cad.deepest_point import CORNERS, PIECES, deepest, probe, slack

TOUCH = 5e-7  # metres of depth that count as none
_GUESSES = 12
_SLOPES = (0.002, 0.0)  # by which searches for a low corner prefer those near a contact
Need = tuple[Array, float]  # a direction, and how far the first body must go that way


class Body:
    """A solid whose `faces` turn outwards. Seams do no harm."""

    def __init__(self, vertices: Array, faces: Array) -> None:
        vertices, faces = np.asarray(vertices, float), np.asarray(faces)
        self.tree = box_tree.tree_of(vertices, faces)
        used, count = np.flatnonzero(np.bincount(faces.ravel())), len(vertices)
        ends = np.repeat(faces[:, 0], 2), faces[:, 1:].ravel()
        links = coo_array((np.ones(len(ends[0]), bool), ends), (count, count))
        shells = connected_components(links, directed=False)[1][used]
        self.shell_points = vertices[used[np.unique(shells, return_index=True)[1]]]
        self.core = self._core()

    def _core(self) -> Array:
        """A point well inside. Where two surfaces coincide, only that shows that the solids do."""
        leaves = np.flatnonzero(self.tree.links < 0)
        leaf = leaves[self.tree.boxes[leaves, 4, :2].prod(axis=1).argmax()]
        start = self.tree.triangles[~self.tree.links[leaf]].mean(axis=0)
        step = float(np.linalg.norm(self.tree.boxes[0, 4]))
        while True:
            point = start - step * self.tree.boxes[leaf, 2]
            if step < TOUCH or probe(self.tree, tuple(point), 0.0)[0] > step / 2:
                return np.asarray(point)
            step /= 2


def depth(a: Body, pose_a: Array, b: Body, pose_b: Array) -> float:
    """In metres; 0 if the bodies are apart or only touch."""
    found = _depth(a, pose_a, b, pose_b, TOUCH, np.inf)
    return found if found > TOUCH else 0.0


def overlaps(a: Body, pose_a: Array, b: Body, pose_b: Array, allowed: float = 0.0) -> bool:
    """Whether the depth is above `allowed`. It stops at the first point that shows it."""
    allowed = max(float(allowed), TOUCH)
    return _depth(a, pose_a, b, pose_b, allowed, allowed) > allowed


@dataclass(frozen=True)
class _Side:
    """One body at its pose in the other's frame, which `turn` takes to the second body's."""

    one: Body
    pose: Array
    other: Body
    turn: Array

    def placed(self, points: Array) -> Array:
        return moved_by(self.pose, points)

    def is_within(self, points: Array, shift: Array) -> bool:
        """Whether the other body contains one of these points, shifted in the second's frame."""
        moved = self.placed(points) + shift @ self.turn
        return any(box_tree.contains(self.other.tree, tuple(it)) for it in moved.tolist())


def _depth(a: Body, pose_a: Array, b: Body, pose_b: Array, best: float, enough: float) -> float:
    """No less than `best`. In b's frame, `escape` is the way in which a is likely to come free."""
    pose = np.ascontiguousarray(np.linalg.solve(pose_b, pose_a), float)
    back = np.ascontiguousarray(np.linalg.inv(pose))
    # The second side is moved the opposite way.
    sides = _Side(a, pose, b, np.eye(3)), _Side(b, back, a, -pose[:3, :3])
    nodes, pieces = np.empty(2 * box_tree.STACK, np.int64), np.empty((PIECES, CORNERS, 3))
    escape, shifted, idle = np.zeros(3), pose.copy(), 0
    needs: list[Need] = []
    for guess in range(_GUESSES):
        shift = slack(best) * escape
        shifted[:3, 3] = pose[:3, 3] + shift
        pair = crossing_pair(a.tree, shifted, b.tree, guess % 2, nodes, pieces[0, :3])
        if pair[0] < 0:
            if any(it.is_within(it.one.shell_points, shift) for it in sides):
                break
            return best
        before = best
        contact, normal = _contact(sides, pair)
        needs.append((normal, 0.0))
        best = _sound(sides, contact, normal, best, needs)
        if (escape := _escape(needs)) @ normal < 1 - 1e-6:
            best = _sound(sides, contact, escape, best, needs)
            escape = _escape(needs)
        if best > enough:
            return best
        idle = idle + 1 if best < before + TOUCH / 10 else 0
        if idle > 2:
            break
    counts = np.empty(PIECES, np.int64)
    for it in sides:
        way = tuple(escape @ it.turn)
        best = deepest(
            it.one.tree, it.pose, it.other.tree, way, best, enough, nodes, pieces, counts
        )
    if best in (TOUCH, enough) and sides[0].is_within(a.core[None], np.zeros(3)):
        best = probe(b.tree, tuple(sides[0].placed(a.core)), best)[0]
    return best


def _contact(sides: tuple[_Side, _Side], pair: tuple[int, int]) -> tuple[Array, Array]:
    """Of two triangles, the corner least far behind the other's plane, and the way out of it."""
    options = []
    for side, own, other in zip(sides, pair, pair[::-1], strict=True):
        corners, face = side.placed(side.one.tree.triangles[own]), side.other.tree.triangles[other]
        normal: Array = np.array(box_tree.normal_of(box_tree.corners(face[None], 0)))
        depths = (face[0] - corners) @ normal
        corner = corners[depths.argmax()]
        corner = corner if side is sides[0] else sides[0].placed(corner)
        options.append((float(depths.max()), corner, side.turn @ normal))
    return min(options, key=lambda it: it[0])[1:]


def _sound(
    sides: tuple[_Side, _Side], contact: Array, way: Array, best: float, needs: list[Need]
) -> float:
    """Probes the corners that reach farthest against a way out, and adds what they need."""
    for side, near in zip(sides, (sides[1].placed(contact), contact), strict=True):
        up = tuple(way @ side.turn @ side.pose[:3, :3])
        tree, start = side.one.tree, tuple(near)
        for corner in sorted({box_tree.lowest_corner(tree, up, start, it) for it in _SLOPES}):
            point = tuple(side.placed(np.array(corner)))
            if box_tree.contains(side.other.tree, point):
                best, inside, way_out = probe(side.other.tree, point, best)
                needs.append((side.turn @ way_out, inside))
    return best


def _escape(needs: list[Need]) -> Array:
    """The direction of the least shift that meets all needs, by Lawson and Hanson's method."""
    rows = np.array([(*way, need + TOUCH) for way, need in needs])
    rows[:, 3] /= rows[:, 3].max()
    if (rows[:, :3] @ rows[0, :3]).min() > 1 - 1e-9:
        return np.asarray(rows[0, :3])
    way = nnls(rows.T, np.array([0.0, 0.0, 0.0, 1.0]))[0] @ rows[:, :3]
    length = np.linalg.norm(way)
    return np.asarray(way / length if length > 1e-6 else rows[rows[:, 3].argmax(), :3])
