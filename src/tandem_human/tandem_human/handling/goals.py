"""What the hands are to do, as the options that a person has from any one place."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, transform
from tandem_human.body import skeleton
from tandem_human.handling.hands import FINGERTIPS, GRIPS, PALM, grip_aim
from tandem_human.handling.things import Grasp, Grip, Hold, Thing
from tandem_human.ik.problem import Aim

Sides = tuple[int, ...]

# A thing is let go this far above what is to bear it.
_DROP = 0.0015
_REGRIP_PENALTY = 0.6
# Fingers work along the hand, or bent this far towards the little finger or the palm.
_BENT = 0.95
_KNUCKLES = 0.05
_TOES, _HEAD_TOP = 0.28, 1.72


@dataclass(frozen=True)
class Option:
    """One way to meet a goal, seen from the person.

    With a `grasp`, the goal's thing is at `thing_pose`; None there means that it follows the hand.
    """

    aims: tuple[Aim, ...]
    penalty: float = 0.0
    grasp: Grasp = ()
    thing_pose: Array | None = None


class Goal(ABC):
    """`pose` is about where the work is, in the world, and `hands` are those that may do it.

    `node` is the primitive that leads there. Something held is `brought`; something is `taken`.
    """

    node = "reach"
    brought: Hold | None = None
    taken: Thing | None = None
    lets_go = False
    # How far from `pose` the ankles must be, for the body to leave room for a thing there.
    berth = -1.0
    # Whether `pose` is the very frame that the grip must take.
    is_grip_frame = False

    def __init__(self, pose: Array, hands: list[Sides]) -> None:
        self.pose, self.hands = pose, hands

    @abstractmethod
    def options(self, to_local: Array, sides: Sides) -> list[Option]: ...

    @property
    def thing(self) -> Thing | None:
        """The one that is brought."""
        return self.brought.thing if self.brought else None

    def primitive(self, sides: Sides) -> str:
        return "reach_both" if len(sides) == 2 else self.node


class Reach(Goal):
    """The grip at a pose, or only at its point."""

    def __init__(self, pose: Array, hands: list[Sides], oriented: bool) -> None:
        super().__init__(pose, hands)
        self.is_grip_frame = oriented

    def options(self, to_local: Array, sides: Sides) -> list[Option]:
        axes = (0, 2) if self.is_grip_frame else ()
        return [Option((grip_aim(sides[0], to_local @ self.pose, axes),))]


class Touch(Goal):
    """The fingertips, or the tip of a held tool, at a point; if `along`, pointing along its x."""

    def __init__(self, pose: Array, hands: list[Sides], along: bool, tool: Hold | None) -> None:
        super().__init__(pose, hands)
        self._axes, self.brought = ((0,) if along else ()), tool

    def options(self, to_local: Array, sides: Sides) -> list[Option]:
        side, pose = sides[-1], to_local @ self.pose
        if (tool := self.brought) is not None:
            tip = tool.offset @ tool.thing.mark(tool.thing.marks_of("tip")[0])
            firm = Grip(side, np.linalg.inv(tool.offset) @ GRIPS[side], (0, 2))
            return [Option((Aim(tool.segment, tip, pose, self._axes),), grasp=(firm,))]
        knuckles = GRIPS[side] @ transform((_KNUCKLES, -GRIPS[side][1, 3], 0))
        bends = [(0.0, 0.0), (_BENT, 0.0), (0.0, math.copysign(_BENT, GRIPS[side][1, 3]))]
        tips = [
            knuckles @ transform((0, 0, 0), 0, *bend) @ transform((FINGERTIPS - _KNUCKLES, 0, 0))
            for bend in bends
        ]
        return [Option((Aim(skeleton.HANDS[side], tip, pose, self._axes),)) for tip in tips]


class Grab(Goal):
    """Hands on a thing that is at `thing_pose`, at any of its grips or at the one named."""

    def __init__(
        self, thing: Thing, thing_pose: Array, hands: list[Sides], grip: str | None
    ) -> None:
        middle = thing.mark(grip) if grip else transform(thing.middle)
        super().__init__(thing_pose @ middle, hands)
        self._thing, self._thing_pose, self._grip = thing, thing_pose, grip

    def options(self, to_local: Array, sides: Sides) -> list[Option]:
        pose = to_local @ self._thing_pose
        return [_holding(grasp, pose) for grasp in self._thing.grasps(sides, pose, self._grip)]


class Pick(Grab):
    """The same, and then the thing is lifted."""

    def __init__(self, thing: Thing, thing_pose: Array, hands: list[Sides], node: str) -> None:
        super().__init__(thing, thing_pose, hands, None)
        self.taken, self.node = thing, node

    def options(self, to_local: Array, sides: Sides) -> list[Option]:
        pose = to_local @ self._thing_pose
        others = self._thing.makeshift_grasps(sides[0], pose) if len(sides) == 1 else []
        return super().options(to_local, sides) + [_holding(grasp, pose) for grasp in others]


class Put(Goal):
    """A held thing at a pose. Unless `oriented`, it stands on that point, turned any way."""

    lets_go = True

    def __init__(self, hold: Hold, pose: Array, oriented: bool, node: str = "reach") -> None:
        self.brought, self.node, self._oriented = hold, node, oriented
        self._at, self._hold = transform((0, 0, _DROP)) @ pose, hold
        middle = hold.thing.middle if oriented else (0, 0, hold.thing.size[2] / 2)
        super().__init__(self._at @ transform(middle), [hold.sides])
        if self.pose[2, 3] - hold.thing.size.max() / 2 < _HEAD_TOP:
            self.berth = _TOES + float(np.median(hold.thing.size)) / 2

    def options(self, to_local: Array, sides: Sides) -> list[Option]:
        hold, pose = self._hold, to_local @ self._at
        poses = (
            [pose] if self._oriented else [self._standing_on(pose, turn) for turn in (0, 0.6, -0.6)]
        )
        options = []
        for number, each in enumerate(poses):
            for grasp in hold.thing.grasps(sides, each):
                # Moving the hand to another side of the thing is a last resort.
                same_side = grasp[-1].frame[:3, PALM] @ hold.grasp[-1].frame[:3, PALM] > 0.9
                if same_side or number == 0:
                    options.append(
                        _holding(grasp, each, 0.05 * number + _REGRIP_PENALTY * (not same_side))
                    )
        return options

    def _standing_on(self, point: Array, turn: float) -> Array:
        """Level, on the face that is lowest as it is carried."""
        thing, carried = self._hold.thing, self._hold.carried[:3, :3]
        upright = int(np.abs(carried[2]).argmax())
        up = np.eye(3)[upright] * np.copysign(1.0, carried[2, upright])
        ahead = np.roll(up, 1)
        heading = math.atan2(carried[1] @ ahead, carried[0] @ ahead)
        pose = transform(point[:3, 3], yaw=heading + turn)
        pose[:3, :3] = pose[:3, :3] @ np.array([ahead, np.cross(up, ahead), up])
        return pose @ transform(up * thing.size[upright] / 2 - thing.middle)


def _holding(grasp: Grasp, pose: Array, penalty: float = 0.0) -> Option:
    return Option(tuple(grip.aim(pose) for grip in grasp), penalty + grasp[-1].penalty, grasp, pose)
