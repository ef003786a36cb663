"""Bodies and their contacts, as the rest of the package handles them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.substances import Substance
from tandem_geometry.inertia import Inertia
from tandem_haptics.physics import records, stepping
from tandem_haptics.physics.planting import plant
from tandem_haptics.physics.surface import features_of

GRAVITY = 9.81
# The first body of every world: fixed, and with the world's own frame.
GROUND = 0


@dataclass(frozen=True)
class Rigid:
    """A body to be. It is fixed unless it has an `inertia`."""

    vertices: Array
    faces: Array
    pose: Array
    substance: Substance
    inertia: Inertia | None = None


class World:
    """`bodies` and `contacts` are arrays of the records that `records` describes."""

    def __init__(self, rigids: Sequence[Rigid]) -> None:
        meshes = {id(rigid.vertices): rigid for rigid in rigids}
        groups = [group for it in meshes.values() for group in features_of(it.vertices, it.faces)]
        self.forest, roots = plant(groups)
        self.bodies = new_bodies(len(rigids))
        self.contacts = np.zeros(records.MOST_CONTACTS, records.CONTACT)
        self.count = 0
        self._own_inertias = [rigid.inertia for rigid in rigids]
        for index, (body, rigid) in enumerate(zip(self.bodies, rigids, strict=True)):
            first = 3 * list(meshes).index(id(rigid.vertices))
            body["roots"] = roots[first : first + 3]
            body["pose"] = body["next"] = rigid.pose
            body["middle"] = (rigid.vertices.min(axis=0) + rigid.vertices.max(axis=0)) / 2
            body["radius"] = np.linalg.norm(rigid.vertices - body["middle"], axis=1).max()
            body["friction"] = rigid.substance.friction
            body["restitution"] = rigid.substance.restitution
            body["movable"] = rigid.inertia is not None
            self._weigh(index)
        self.poses: Array = self.bodies["pose"]

    def step(self, seconds: float) -> tuple[float, float]:
        """Returns the largest force on a body, and the depth of the deepest contact."""
        self.count, force, depth = stepping.step(
            self.bodies, self.contacts, self.count, *self.forest, seconds
        )
        return force, depth

    def wake(self, index: int) -> None:
        self.bodies["still"][self.bodies["carrier"][index]] = 0

    def place(self, index: int, pose: Array) -> None:
        """Puts a body and what it carries somewhere, at rest. What lay on it wakes."""
        riders = self.bodies["carrier"] == self.bodies["carrier"][index]
        move = pose @ np.linalg.inv(self.poses[index])
        self.bodies["next"][riders] = self.poses[riders] = move @ self.poses[riders]
        self.bodies["velocity"][riders] = 0
        self.bodies["still"] = 0

    def attach(self, index: int, to: int) -> None:
        """A body, and what it carries, move with another from now on."""
        carrier = self.bodies["carrier"][to]
        riders = self.bodies["carrier"] == index
        self.bodies["carrier"][riders] = carrier
        self.bodies["offset"][riders] = np.linalg.inv(self.poses[carrier]) @ self.poses[riders]
        self._weigh(carrier)

    def detach(self, index: int, riders: Sequence[int] = ()) -> None:
        """The body moves by itself again, with `riders`."""
        carrier = self.bodies["carrier"][index]
        for body in (index, *riders):
            self.bodies["carrier"][body] = index
            self.bodies["offset"][body] = np.linalg.solve(self.poses[index], self.poses[body])
        self._weigh(carrier)
        self._weigh(index)

    def push(self, pushes: Sequence[tuple[int, Array, Array, Array]], seconds: float) -> None:
        """Soft planes that stand for things outside, in place of the last ones.

        Each is a body, a point in its frame, a place in the world and a normal there. A plane
        that is past its point begins at the point, and takes `seconds` to get to its place.
        """
        planes = np.zeros(len(pushes), records.CONTACT)
        for plane, (index, point, place, normal) in zip(planes, pushes, strict=True):
            pose = self.poses[index]
            travel = max(0.0, normal @ (place - pose[:3, :3] @ point - pose[:3, 3]))
            plane["a"], plane["b"], plane["kind"] = index, GROUND, records.SOFT_PLANE
            plane["point"], plane["normal"] = point, normal
            plane["on_plane"], plane["travel"] = place - travel * normal, travel
            plane["speed"] = travel / seconds
        own = self.contacts[: self.count]
        both = np.concatenate([own[own["kind"] != records.SOFT_PLANE], planes])
        self.count = min(len(both), len(self.contacts))
        self.contacts[: self.count] = both[: self.count]
        for index in planes["a"]:
            self.wake(index)

    def loaded_contacts(self, seconds: float) -> Array:
        """A row for each that pushes: its place, and its force after a step of `seconds`."""
        own = self.contacts[: self.count]
        own = own[own["impulse"] > 0]
        a, b = self.poses[own["a"]], self.poses[own["b"]]
        places = np.einsum("nij,nj->ni", a[:, :3, :3], own["point"]) + a[:, :3, 3]
        normals = np.einsum("nij,nj->ni", b[:, :3, :3], own["normal"])
        # On the part, not on what it stands on.
        sides = np.where(self.bodies["movable"][own["a"]], 1.0, -1.0)
        return np.hstack([places, normals * (sides * own["impulse"] / seconds)[:, None]])

    def _weigh(self, index: int) -> None:
        body = self.bodies[index]
        if (total := self._own_inertias[index]) is None:
            return
        for rider in np.flatnonzero(self.bodies["carrier"] == index):
            if rider != index and (own := self._own_inertias[rider]) is not None:
                total += own.moved(self.bodies["offset"][rider])
        body["mass"], body["center"], body["still"] = total.mass, total.center, 0
        body["inertia"], body["inverse_inertia"] = total.tensor, np.linalg.inv(total.tensor)


def new_bodies(count: int) -> Array:
    bodies = np.zeros(count, records.BODY)
    for pose in ("pose", "next", "offset", "goal", "guide"):
        bodies[pose] = np.eye(4)
    bodies["carrier"], bodies["slot"] = np.arange(count), -1
    bodies["solid"], bodies["gravity"] = True, GRAVITY
    return bodies
