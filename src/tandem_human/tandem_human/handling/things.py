"""Objects as hands meet them: where they can be gripped, and how they are held.

Lengths here, as everywhere in `handling`, are divided by the person's scale.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tandem_core.frames import Array, moved_by, transform
from tandem_core.scenario.world import Part
from tandem_geometry.solids import part_solids
from tandem_human.body import joints, skeleton
from tandem_human.handling.hands import FINGERTIPS, GRIPS, PALM, grip_aim
from tandem_human.ik import shapes
from tandem_human.ik.problem import Aim

# Kilograms, and metres of the middle dimension, from which a person prefers both hands.
_HEAVY, _BULKY = 4.0, 0.2
# From the grip to the hand's axis; a hand beside something flat needs this much height too.
_PALM_DEPTH = abs(GRIPS[0][1, 3])
# How far from the near edge one palm goes at most. Two, for what is heavier, go twice as far.
_PALM_INSIDE = 0.08
_FROM_ABOVE_PENALTY, _FINGERS_PENALTY, _MAKESHIFT_PENALTY = 0.3, 0.15, 1.2


@dataclass(frozen=True)
class Grip:
    """A hand's grip `frame` in the object's. With the axis `PALM` alone, the object can swivel.

    What is taken with the fingers slides into the palm once it is lifted: into the grip `snug`.
    """

    side: int
    frame: Array
    axes: tuple[int, ...]
    penalty: float = 0.0
    snug: "Grip | None" = None

    def settled(self) -> "Grip":
        return self.snug or self

    def aim(self, thing_pose: Array) -> Aim:
        return grip_aim(self.side, thing_pose @ self.frame, self.axes)


# One grip, or the left and then the right.
Grasp = tuple[Grip, ...]


def rescaled(pose: Array, factor: float) -> Array:
    """A 4x4 transform, or a series, with its translation times `factor`."""
    scaled = pose.copy()
    scaled[..., :3, 3] *= factor
    return scaled


class Thing:
    """An object in its own frame."""

    def __init__(self, name: str, part: Part, scale: float) -> None:
        self.name, self.part, self._scale = name, part, scale
        self.mass = part.mass or 0.0
        solids = part_solids(part, np.eye(4))
        self._solids = [solid for solid in solids if solid.solid] or solids
        self.rows = shapes.scaled_rows(shapes.solid_rows(self._solids), 1 / scale)
        self.corners = np.vstack([solid.hull_points() for solid in self._solids]) / scale
        low, high = self.corners.min(0), self.corners.max(0)
        self.middle, self.size = (low + high) / 2, high - low

    @property
    def hands_wanted(self) -> tuple[int, ...]:
        """How many hands a person would use."""
        bulky = np.median(self.size) * self._scale >= _BULKY
        return (
            (2,) if self.mass >= _HEAVY or (bulky and self.mass > 1) else (2, 1) if bulky else (1,)
        )

    @cached_property
    def skin(self) -> Array:
        """Points on its surface, for finding out whether it fits somewhere."""
        points = []
        for solid in self._solids:
            if solid.kind == "box":
                counts = np.clip(np.divide(solid.size, 0.03).astype(int) + 1, 2, 6)
                grid = np.meshgrid(*(np.linspace(-0.5, 0.5, count) for count in counts))
                cells = np.reshape(grid, (3, -1)).T
                faces = cells[np.abs(cells).max(1) == 0.5] * solid.size
                points.append(moved_by(solid.pose, faces))
            else:
                points.append(solid.hull_points())
        return np.asarray(np.vstack(points) / self._scale)

    def mark(self, name: str) -> Array:
        return rescaled(self.part.marks[name].pose.matrix(), 1 / self._scale)

    def marks_of(self, kind: str) -> list[str]:
        return [name for name, mark in self.part.marks.items() if mark.kind == kind]

    def grasps(self, sides: tuple[int, ...], pose: Array, only: str | None = None) -> list[Grasp]:
        """At its grip marks, or else on its sides and its top, as it lies at `pose`.

        `pose` is seen from the person.
        """
        marked = [self._marked(side, only) for side in sides]
        if len(sides) == 1 and (marked[0] or only):
            return [(grip,) for grip in marked[0]]
        pairs = [
            (left, right)
            for left in marked[0]
            for right in marked[-1]
            if (left.frame[:3, 3] - right.frame[:3, 3]) @ left.frame[:3, PALM] > 0
            and left.frame[:3, PALM] @ right.frame[:3, PALM] > 0
        ]
        return [*pairs] or self._derived(sides, pose)

    def makeshift_grasps(self, side: int, pose: Array) -> list[Grasp]:
        """For when its marked grips are not free: taken anywhere, it then slides into the first."""
        return [
            (Grip(side, grip.frame, grip.axes, grip.penalty + _MAKESHIFT_PENALTY, marked),)
            for marked in self._marked(side, None)[:1]
            for (grip,) in self._derived((side,), pose)
        ]

    def _marked(self, side: int, only: str | None) -> list[Grip]:
        names = [name for name in self.marks_of("grip") if only in (None, name)]
        mine = [name for name in names if self.part.marks[name].hand in (None, joints.SIDES[side])]
        return [Grip(side, self._on_surface(self.mark(name), side), (0, 2)) for name in mine]

    def _derived(self, sides: tuple[int, ...], pose: Array) -> list[Grasp]:
        upright = int(np.abs(pose[2, :3]).argmax())
        up = np.eye(3)[upright] * np.copysign(1.0, pose[2, upright])
        level = np.eye(4)
        level[:3, :3] = np.column_stack([np.roll(up, 1), np.cross(up, np.roll(up, 1)), up])
        level[:3, 3] = self.middle
        frames = [level @ transform((0, 0, 0), yaw=quarter * math.pi / 2) for quarter in range(4)]
        grasps = []
        for frame in frames:
            touching = [self._on_surface(frame, side) for side in sides]
            ways = self._ways_on_a_side(frame, len(sides))
            snug = [
                Grip(side, each @ ways[0][0], (PALM,))
                for side, each in zip(sides, touching, strict=True)
            ]
            grasps += [
                tuple(
                    Grip(side, each @ shift, (PALM,), penalty, rest)
                    for side, each, rest in zip(sides, touching, snug, strict=True)
                )
                for shift, penalty in ways
            ]
        if len(sides) == 1:
            ahead = max(frames, key=lambda frame: (pose @ frame)[0, 0])
            palm_down = transform(
                (0, 0, 0), roll=math.pi / 2 if sides[0] == joints.LEFT else -math.pi / 2
            )
            top = self._on_surface(ahead @ palm_down, sides[0])
            grasps.append((Grip(sides[0], top, (PALM,), _FROM_ABOVE_PENALTY),))
        return grasps

    def _ways_on_a_side(self, frame: Array, hands: int) -> list[tuple[Array, float]]:
        """Shifts from the middle of a side, and their penalties: with the palm; with the fingers
        only, from the front; and with the fingers only, from above."""
        depth, _, height = np.abs(frame[:3, :3].T) @ self.size
        back = max(depth / 2 - _PALM_INSIDE * hands, 0.0)
        rise = np.clip(_PALM_DEPTH + 0.003 - height / 2, 0, height / 2 + 0.01)
        ways = [(transform((-back, 0, rise)), 0.0)]
        if self.mass < _HEAVY * hands:
            ways.append((transform((-depth / 2 - 0.01, 0, rise)), _FINGERS_PENALTY))
        if height / 2 < FINGERTIPS:
            ways.append((transform((-back - 0.02, 0, FINGERTIPS - height / 2)), _FINGERS_PENALTY))
        return ways

    def _on_surface(self, frame: Array, side: int) -> Array:
        """The frame moved to where a palm first touches, as it closes in on it from afar."""
        outwards = frame[:3, PALM] * (1 if side == joints.LEFT else -1)
        out = float(np.linalg.norm(self.size)) + _PALM_DEPTH
        for _ in range(30):
            gap = shapes.distances_to(self.rows, (frame[:3, 3] + out * outwards)[None]).min()
            out = max(out - (gap - _PALM_DEPTH), _PALM_DEPTH)
            if gap - _PALM_DEPTH < 1e-4:
                break
        return transform((out - _PALM_DEPTH) * outwards) @ frame


@dataclass(frozen=True)
class Hold:
    """`offset` is the thing's pose in the segment of the last hand. `arms` are the angles that
    carry it, and with them it is at `carried`, seen from the standing person."""

    thing: Thing
    grasp: Grasp
    offset: Array
    arms: dict[int, Array]
    carried: Array

    @property
    def sides(self) -> tuple[int, ...]:
        return sides_of(self.grasp)

    @property
    def segment(self) -> int:
        return skeleton.HANDS[self.grasp[-1].side]


def sides_of(grasp: Grasp) -> tuple[int, ...]:
    return tuple(grip.side for grip in grasp)
