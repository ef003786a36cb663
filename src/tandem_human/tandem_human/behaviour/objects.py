"""Where a world's objects are now, and who holds the loose ones."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, transform
from tandem_core.scenario.values import Pose
from tandem_core.scenario.world import Part, World
from tandem_geometry.floor_plan import STEP_OVER
from tandem_geometry.solids import Solid, fixed_carrier, moving_carrier, part_pose, part_solids
from tandem_human.behaviour.obstacles import Disc

# People plan a moment ahead of the world, which for this many seconds still shows a thing in hand.
_LAG = 0.6
_JUMP = 0.1  # metres
# Metres: a height above which nothing is in the floor, and a depth that is of no account.
_NEAR_THE_FLOOR, _SETTLED = 1.0, 0.0002


@dataclass
class Offer:
    """A thing that is held out to `receiver`, or to anybody."""

    receiver: str | None
    noticed: bool = False


class Objects:
    """`fixed` has the 4x4 poses of furniture, and `loose` of what can be pushed or carried.

    `layout` counts the changes of the furniture, and `jumps` how often each loose thing was found
    somewhere else.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.fixed: dict[str, Array] = {}
        self.loose: dict[str, Array] = {}
        # For each loose object, itself and all that is fixed to it, each with its offset.
        self.parts: dict[str, dict[str, Array]] = {}
        self._carriers: dict[str, str] = {}
        self.layout = 0
        self.jumps: Counter[str] = Counter()
        self._moved: set[str] = set()
        self.holders: dict[str, str] = {}
        self.offers: dict[str, Offer] = {}
        self._discs: dict[str, Disc | None] = {}
        self._hulls: dict[str, Array] = {}
        self._released: dict[str, float] = {}
        for name in world.objects:
            self._place(name)
        self._furniture = dict.fromkeys(self.fixed)

    def _place(self, name: str) -> None:
        (carrier, offset), pose = moving_carrier(self.world, name), part_pose(self.world, name)
        if carrier is not None:
            self.parts.setdefault(carrier, {})[name], self._carriers[name] = offset, carrier
        if pose is not None and carrier in (None, name):
            (self.loose if carrier else self.fixed)[name] = pose

    def learn(self, name: str, part: Part, pose: Array) -> None:
        """Of an object that has been spawned: a new one, or one that is back and may differ."""
        part = part.model_copy(update={"pose": Pose.of(pose)})
        self.world = self.world.model_copy(update={"objects": {**self.world.objects, name: part}})
        for table in (self.fixed, self.loose, self._carriers, self._discs, self._hulls):
            table.pop(name, None)
        self._furniture.pop(name, None)
        self.parts.pop(name, None)
        for other in self.world.objects:
            if name in (fixed_carrier(self.world, other)[0], moving_carrier(self.world, other)[0]):
                self._place(other)
        self._furniture |= dict.fromkeys(self.fixed)
        self.layout += 1

    @property
    def discs(self) -> list[Disc]:
        """Round the loose objects that stand in a walker's way."""
        for name in self.loose.keys() - self._discs.keys():
            self._discs[name] = None if name in self.holders else _disc(self.solids(name))
        return [disc for name in self.loose if (disc := self._discs[name])]

    def pose(self, name: str) -> Array | None:
        """None for an object that has been deleted, or is fixed to a robot."""
        if (carrier := self._carriers.get(name)) is None:
            return self.fixed.get(name)
        return self.loose[carrier] @ self.parts[carrier][name] if carrier in self.loose else None

    def poses(self) -> dict[str, Array]:
        poses = {name: self.pose(name) for name in self.world.objects}
        return {name: pose for name, pose in poses.items() if pose is not None}

    def solids(self, name: str) -> list[Solid]:
        """Of one object, where it is now."""
        pose = self.pose(name)
        return [] if pose is None else part_solids(self.world.objects[name], pose)

    def observe(self, poses: Mapping[str, Array], time: float) -> None:
        """Where loose objects are now. One that is left out has been deleted."""
        for name in self.loose.keys() - poses.keys():
            del self.loose[name]
        for name, seen in poses.items():
            pose = self._above_the_floor(name, seen)
            ours = name in self.holders or time < self._released.get(name, -math.inf) + _LAG
            change = np.abs(pose - self.loose[name]).max() if name in self.loose else math.inf
            if not (name in self.loose and (ours or change < 1e-4)):
                self.jumps[name] += bool(change > _JUMP)
                self.move(name, pose)

    def _above_the_floor(self, name: str, pose: Array) -> Array:
        """What falls sinks into the floor by a step's travel, and takes seconds to come out."""
        if pose[2, 3] > _NEAR_THE_FLOOR:
            return pose
        if name not in self._hulls:
            solids = [it for it in part_solids(self.world.objects[name], np.eye(4)) if it.solid]
            self._hulls[name] = np.vstack([np.empty((0, 3)), *(it.hull_points() for it in solids)])
        sunk = -(self._hulls[name] @ pose[2, :3] + pose[2, 3]).min(initial=0)
        return np.asarray(transform((0, 0, sunk)) @ pose) if sunk > _SETTLED else pose

    def rearrange(self, models: Mapping[str, Array]) -> bool:
        """Takes in the poses of all models, and says whether any furniture is not where it was."""
        before = self.layout
        for name in self._furniture:
            top, offset = fixed_carrier(self.world, name)
            pose = self.fixed.get(name)
            if top is None or top not in models:
                self.layout += self.fixed.pop(name, None) is not None
            elif pose is None or np.abs(models[top] @ offset - pose).max() > _JUMP / 100:
                self.fixed[name] = models[top] @ offset
                self._moved.add(name)
                self.layout += 1
        return self.layout != before

    def as_part(self, name: str) -> Part:
        """A piece of furniture, where it is now."""
        part = self.world.objects[name]
        if name not in self._moved:
            return part
        return part.model_copy(update={"pose": Pose.of(self.fixed[name]), "attach_to": None})

    def move(self, name: str, pose: Array) -> None:
        self.loose[name] = pose
        self._discs.pop(name, None)

    def take(self, name: str, person: str) -> None:
        self.holders[name], self._discs[name] = person, None
        self.offers.pop(name, None)

    def release(self, name: str, pose: Array, time: float) -> None:
        del self.holders[name]
        self._released[name] = time
        self.move(name, pose)


def _disc(solids: list[Solid]) -> Disc | None:
    """One around the whole object; none for a rug, or for a cup that stands on a table."""
    hulls = [solid.hull_points() for solid in solids if solid.solid and solid.top > STEP_OVER]
    if not hulls or min(hull[:, 2].min() for hull in hulls) > 0.3:
        return None
    points = np.vstack(hulls)[:, :2]
    middle = (points.min(0) + points.max(0)) / 2
    return Disc(middle[0], middle[1], float(np.linalg.norm(points - middle, axis=1).max()))
