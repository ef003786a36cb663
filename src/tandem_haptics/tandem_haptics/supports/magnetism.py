"""Virtual magnetism: the smaller of two parts is drawn to the larger until it lies flush."""

import math

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.cad.layout import Item
from tandem_geometry.cad.surface import spans_of
from tandem_haptics.bench_top import BenchTop
from tandem_haptics.physics import rays, records

INFLUENCE = 2.5  # times the radius of a ball of the same volume
RAYS = 96
# Of the smaller part, in m/s2: towards the other's centre of gravity, and by all its rays together.
CENTRE_PULL, RAY_PULL = 1.0, 5.0
DRAG = 20.0  # per second
FLUSH = 1e-4  # metres


def influence_radius(item: Item) -> float:
    return float(INFLUENCE * (3 * item.shape.volume / (4 * math.pi)) ** (1 / 3))


class Magnetism:
    """Two parts act on each other where their spheres of influence meet."""

    def __init__(self, top: BenchTop) -> None:
        self._top = top
        self._rays = {name: _rays_of(top.items[name]) for name in top.movable}
        self._radii = {name: influence_radius(item) for name, item in top.items.items()}
        self._by_size = sorted(top.items, key=lambda name: top.items[name].shape.volume)
        self._pulled: set[str] = set()
        self._flush: set[str] = set()

    def update(self) -> None:
        top, drawn = self._top, set()
        wrenches: dict[str, Array] = {}
        centers = {name: top.center(name) for name in top.items}
        for name in top.movable:
            if name not in top.snapped and (larger := self._larger_than(name, centers)):
                force, torque = self._pull(name, larger, centers[larger] - centers[name])
                drawn.add(name)
                wrenches[name] = wrenches.get(name, 0) + np.r_[force, torque]
                if not top.items[larger].fixed:
                    moment = torque + np.cross(centers[name] - centers[larger], force)
                    wrenches[larger] = wrenches.get(larger, 0) - np.r_[force, moment]
        for name in self._pulled - wrenches.keys():
            top.leave_alone(name)
        self._pulled = set(wrenches)
        self._flush &= drawn
        for name, wrench in wrenches.items():
            body = top.body(name)
            if np.abs(wrench - body["wrench"])[:3].max() > 0.1 * CENTRE_PULL * body["mass"]:
                top.world.wake(top.index[name])
            body["wrench"], body["solid"] = wrench, True
            if name in drawn and name not in top.held:
                body["gravity"], body["drag"] = 0.0, DRAG

    def switch_off(self) -> None:
        for name in self._pulled:
            self._top.leave_alone(name)
        self._pulled, self._flush = set(), set()

    def _larger_than(self, name: str, centers: dict[str, Array]) -> str | None:
        """The one in whose influence it is deepest."""
        shares = {
            other: math.dist(centers[name], centers[other])
            / (self._radii[name] + self._radii[other])
            for other in self._by_size[self._by_size.index(name) + 1 :]
        }
        nearest = min(shares, key=shares.__getitem__, default=None)
        return nearest if nearest and shares[nearest] < 1 else None

    def _pull(self, name: str, larger: str, towards: Array) -> tuple[Array, Array]:
        """Force, and torque about its centre of gravity."""
        top, own = self._top, self._rays[name]
        item, pose, reach = (
            top.items[name],
            top.poses[name],
            self._radii[name] + self._radii[larger],
        )
        root = int(top.body(larger)["roots"][records.FACES])
        within = np.linalg.solve(top.poses[larger], pose)
        distances, facing = rays.cast(*top.world.forest, root, within, own, reach).T
        self._note_flush(item, larger, distances, facing)
        strengths = facing**2 * (1 - distances / reach)
        pulls = own[:, 1] * (RAY_PULL * strengths / max(strengths.sum(), 1e-9))[:, None]
        torque = np.cross(own[:, 0] - item.shape.inertia.center, pulls).sum(axis=0)
        centre_pull = CENTRE_PULL * towards / max(math.hypot(*towards), 1e-9)
        force = centre_pull + pose[:3, :3] @ pulls.sum(axis=0)
        return item.mass * force, item.mass * pose[:3, :3] @ torque

    def _note_flush(self, item: Item, larger: str, distances: Array, facing: Array) -> None:
        """The widest gap under a face is at most that at one ray plus its tilt over its length."""
        gap = float((distances + item.size * np.sqrt(np.maximum(0, 1 - facing**2))).min())
        if gap < FLUSH and item.name not in self._flush:
            self._flush.add(item.name)
            self._top.note("flush", item.name, larger, gap)
        elif gap > 10 * FLUSH:
            self._flush.discard(item.name)


def _rays_of(item: Item) -> Array:
    """Starts and directions, spread over its faces by area."""
    corners = item.shape.vertices[item.shape.faces]
    areas = spans_of(corners)
    sizes = np.linalg.norm(areas, axis=1)
    order = np.lexsort(np.round(areas / np.maximum(sizes, 1e-300)[:, None], 3).T)
    steps = np.arange(RAYS) + 0.5
    faces = order[np.searchsorted(np.cumsum(sizes[order]), steps / RAYS * sizes.sum())]
    # Two irrational steps scatter the points evenly within the faces.
    out, along = np.sqrt(steps * 0.7548777 % 1), steps * 0.5698403 % 1
    shares = np.c_[1 - out, out * (1 - along), out * along]
    starts = np.einsum("ij,ijk->ik", shares, corners[faces])
    return np.stack([starts, areas[faces] / sizes[faces, None]], axis=1)
