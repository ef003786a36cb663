"""Plays planned movements on a standing body, and keeps track of what its hands hold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.surroundings import Surroundings
from tandem_human.body import joints, skeleton
from tandem_human.body.kinematics import pose_of, segment_frames
from tandem_human.handling import novelty
from tandem_human.handling.fitting import Fit
from tandem_human.handling.movement import Movement
from tandem_human.handling.planner import Plan, Planner, carried_pose
from tandem_human.handling.shaping import Load
from tandem_human.handling.things import Hold, Thing, rescaled
from tandem_human.handling.workplace import Workplace
from tandem_human.motion.mover import Mover
from tandem_human.motion.pose_queue import Held

Script = Iterator[None]

# Seconds in which fingers close, and in which a movement that is broken off slows and turns round.
_GRASPING, _TURNING_BACK = 0.2, 0.7


@dataclass
class _Playing:
    """A movement, how far it has come, and whether it leads away from rest."""

    movement: Movement
    thing: Thing | None
    outward: bool
    frame: int = 0


@dataclass(frozen=True)
class _Extended:
    """The end of `out`, where the primitive `node` has left the hands. A look has no `fit`."""

    out: Movement
    thing: Thing | None
    fit: Fit | None = None
    node: str = ""
    # For when the thing has left the hand.
    back: Movement | None = None


class HandsAtWork:
    """A script may be dropped between any two frames; `come_to_rest` goes on from there."""

    def __init__(
        self, scene: Scene, surroundings: Surroundings, name: str, mover: Mover, planner: Planner
    ) -> None:
        self.far_from_data = False
        self.planner, self.scale = planner, mover.scale
        self._scene, self._surroundings, self._name, self._mover = scene, surroundings, name, mover
        self._holds: dict[str, Hold] = {}
        # Of a thing that is on its way to or from a target, and swivels in the hand.
        self._offsets: dict[str, Array] = {}
        self._playing: _Playing | None = None
        self._extended: _Extended | None = None

    @property
    def holds(self) -> dict[str, Hold]:
        """By name. A thing that somebody else has taken meanwhile is let go."""
        holders = self._scene.objects.holders
        if any(holders.get(name) != self._name for name in self._holds):
            self._hold({n: hold for n, hold in self._holds.items() if holders.get(n) == self._name})
        return self._holds

    def held(self) -> tuple[Held, ...]:
        return tuple(
            Held(
                name,
                joints.SIDES[hold.sides[0]] if len(hold.sides) == 1 else "both",
                hold.thing.mass,
                hold.segment,
                rescaled(self._offsets.get(name, hold.offset), self.scale),
            )
            for name, hold in self.holds.items()
        )

    def workplace(self, near: Array) -> Workplace:
        """Here, with what surrounds a point of the world."""
        walker, scale, holds = self._mover.walker, self.scale, tuple(self.holds.values())
        where = Pose2(walker.where.x / scale, walker.where.y / scale, walker.where.yaw)
        obstacles = self._surroundings.round(near, self._name, scale)
        mass = skeleton.REFERENCE_MASS * scale**2
        return Workplace(where, walker.resting(), obstacles, holds, mass)

    def in_world(self, pose: Array) -> Array:
        """A pose that is seen from the person, and in their units."""
        return np.asarray(self._mover.walker.where.matrix() @ rescaled(pose, self.scale))

    def extend(self, plan: Plan, node: str, thing: Thing | None) -> Script:
        yield from self._play(_Playing(plan.out, thing, outward=True))
        self._extended = _Extended(plan.out, thing, plan.fit, node, plan.back if thing else None)

    def look(self, movement: Movement) -> Script:
        yield from self._play(_Playing(movement, None, outward=True))
        self._extended = _Extended(movement, None)

    def work(self, movement: Movement, node: str) -> Script:
        """A movement that ends where it began, with the hands at the target."""
        assert self._extended is not None
        self._extended = replace(self._extended, node=node)
        yield from self._play(_Playing(movement, self._extended.thing, outward=False))

    def lift(self, hold: Hold, back: Movement) -> Script:
        self._scene.objects.take(hold.thing.name, self._name)
        self._hold(self.holds | {hold.thing.name: hold})
        self._extended = None
        closing = np.zeros(round(_GRASPING / self._scene.frame_time), int)
        yield from self._play(
            _Playing(back[np.r_[closing, : len(back)]], hold.thing, outward=False)
        )

    def release(self, name: str, pose: Array) -> None:
        self._scene.objects.release(name, pose, self._scene.time)

    def come_to_rest(self) -> Script:
        if (playing := self._playing) is not None:
            yield from self._play(self._turned_back(playing) if playing.outward else playing)
        if (extended := self._extended) is not None:
            self._extended = None
            thing = extended.thing if extended.thing and extended.thing.name in self.holds else None
            yield from self._play(_Playing(self._way_back(extended, thing), thing, outward=False))
        self._offsets.clear()
        self.far_from_data = False
        self._mover.relax()

    def _hold(self, holds: dict[str, Hold]) -> None:
        self._holds = holds
        self._mover.walker.arms = {s: a for hold in holds.values() for s, a in hold.arms.items()}

    def _way_back(self, extended: _Extended, thing: Thing | None) -> Movement:
        """By the graph's next primitive or, where that does not fit, as the hands came."""
        out, fit = extended.out, extended.fit
        if thing is None and extended.back is not None:
            return extended.back
        if fit is not None:
            place, load = self.workplace(self._mover.pose.root), None
            if thing is not None and out.thing_poses is not None:
                hold = self.holds[thing.name]
                poses = (carried_pose(hold, place.rest), out.thing_poses[-1])
                load = Load(thing, poses, (hold.grasp, fit.option.grasp))
            found = self.planner.way_back(place, extended.node, out.postures[-1], fit.sides, load)
            if isinstance(found, Movement):
                return found
        return out[::-1]

    def _turned_back(self, playing: _Playing) -> _Playing:
        """The same frames, at first still onwards, then backwards to their start."""
        turning = _TURNING_BACK / self._scene.frame_time
        steps = np.arange(round(turning) + playing.frame + 1)
        frames = playing.frame + np.where(
            steps < turning, steps * (1 - steps / turning), turning - steps
        )
        movement = playing.movement.at(np.r_[np.clip(frames, 0, len(playing.movement) - 1), 0])
        return _Playing(movement, playing.thing, outward=False)

    def _play(self, playing: _Playing) -> Script:
        self._playing = playing
        postures, thing_poses = playing.movement.postures, playing.movement.thing_poses
        poses = pose_of(postures, self.scale).placed(self._mover.walker.where)
        is_standing = self._mover.upright
        unlike = novelty.distance_from_data(self.planner.model, postures) > novelty.FAR
        hold = self.holds.get(playing.thing.name) if playing.thing else None
        offsets = None
        if hold is not None and thing_poses is not None:
            hands = segment_frames(np.ascontiguousarray(postures), hold.segment)
            offsets = np.linalg.inv(hands) @ thing_poses
        while playing.frame < len(postures) - 1:
            playing.frame += 1
            self._mover.show(poses[playing.frame])
            self.far_from_data = is_standing and bool(unlike[playing.frame])
            if hold is not None and offsets is not None:
                self._offsets[hold.thing.name] = offsets[playing.frame]
            yield
        self._playing = None
