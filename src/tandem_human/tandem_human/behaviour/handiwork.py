"""The actions of the hands: reach, pick, place, give, take and fasten."""

import math
from collections.abc import Callable, Generator

import numpy as np

from tandem_core.frames import Array, Pose2, transform
from tandem_core.scenario.action import Action
from tandem_human.behaviour.approach import Approach
from tandem_human.behaviour.hands_at_work import HandsAtWork, Script
from tandem_human.behaviour.objects import Offer
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.targets import (
    ActionFailed,
    free_top,
    marks_of,
    object_pose,
    target_pose,
)
from tandem_human.body import joints
from tandem_human.handling import goals, graph
from tandem_human.handling.goals import Goal, Sides
from tandem_human.handling.planner import Plan
from tandem_human.handling.screwing import one_turn
from tandem_human.handling.things import Hold, Thing, rescaled
from tandem_human.ik import shapes

# An action returns the metres by which the hand ended off its target, or NaN.
Doing = Generator[None, None, float]

HEAVIEST = 50.0
# Seconds, unless an action gives its own.
_HOLDING, _FASTENING, _WAITING, _HOLDING_OUT = 0.5, 3.0, 30.0, 2.0
# Where a thing is handed over: metres from the receiver, and as a share of the two people's height.
_HANDOVER = (0.52, 0.63)
_PICK_ATTEMPTS = 3
# Metres above the floor, and below its place; and the seconds in which what falls comes to rest.
_OVERHEAD, _FALLEN, _FALLING = 1.7, 0.2, 1.0
# Metres or radians by which a thing may have moved meanwhile. What is held out may also rock.
_STILL, _ROCKING = 0.02, {"offer": 0.35}


class Handiwork:
    """Each action starts from rest, and ends with the hands where it needed them."""

    def __init__(
        self,
        scene: Scene,
        name: str,
        hands: HandsAtWork,
        approach: Approach,
        random: np.random.Generator,
    ) -> None:
        self._scene, self._name, self._hands, self._approach = scene, name, hands, approach
        self._objects, self._random, self._scale = scene.objects, random, hands.scale
        self._things: dict[str, Thing] = {}
        # What the person does until something is held out.
        self.waiting: Callable[[], Script] = lambda: scene.pause(math.inf)

    def reach(self, action: Action) -> Doing:
        hands, (name, _, mark) = self._free_hands(action.hand), (action.target or "").partition("/")
        goal: Goal
        if not name:
            goal = goals.Reach(
                self._own(target_pose(self._scene, action)), hands, action.pose is not None
            )
        elif mark and mark not in self._thing(name).marks_of("grip"):
            goal = goals.Touch(self._own(target_pose(self._scene, action)), hands, False, None)
        else:
            goal = goals.Grab(
                self._thing(name), self._own(self._resting_pose(name)), hands, mark or None
            )
        plan = yield from self._extend(goal)
        yield from self._scene.pause(action.seconds or _HOLDING)
        return plan.fit.distance * self._scale

    def pick(self, action: Action, node: str = "reach") -> Doing:
        name = action.object or ""
        if name in self._hands.holds:
            return math.nan
        thing = self._thing(name)
        if thing.mass > HEAVIEST:
            raise ActionFailed(
                f"{name} weighs {thing.mass:g} kg; nobody lifts over {HEAVIEST:g} kg"
            )
        hands = self._free_hands(action.hand, thing.hands_wanted)
        for _ in range(_PICK_ATTEMPTS):
            pose = self._resting_pose(name)
            plan = yield from self._extend(goals.Pick(thing, self._own(pose), hands, node))
            change = np.abs(self._resting_pose(name) - pose)
            is_there = change[:3, 3].max() < _STILL and change.max() < _ROCKING.get(node, _STILL)
            if plan.hold and plan.back and is_there:
                yield from self._hands.lift(plan.hold, plan.back)
                return plan.fit.distance * self._scale
            yield from self._hands.come_to_rest()
        raise ActionFailed(f"{name} keeps moving")

    def take(self, action: Action) -> Doing:
        """Waits for somebody to hold the thing out."""
        name, seconds = action.object or "", action.seconds or _WAITING
        until, waiting = self._scene.time + seconds, self.waiting()
        while not self._is_offered(name) and name not in self._hands.holds:
            if self._scene.time > until:
                raise ActionFailed(f"nobody held out {name} within {seconds:g} s")
            yield next(waiting)
        return (yield from self.pick(action, "offer"))

    def place(self, action: Action) -> Doing:
        """Who puts something overhead sees that it stays, and fetches it back if it falls."""
        name = self._held(action.object).thing.name
        for attempt in range(_PICK_ATTEMPTS):
            if attempt:
                yield from self._scene.pause(_FALLING)
                yield from self.pick(Action(do="pick", object=name))
                yield from self._hands.come_to_rest()
            hold = self._held(name)
            plan = yield from self._extend(goals.Put(hold, *self._resting_place(action, hold)))
            self._hands.release(name, pose := self._thing_pose(plan))
            yield from self._scene.pause(0.2)
            if action.target is None or pose[2, 3] < _OVERHEAD * self._scale:
                break
            yield from self._hands.come_to_rest()
            if self._objects.loose.get(name, pose)[2, 3] > pose[2, 3] - _FALLEN:
                break
        else:
            raise ActionFailed(f"{name} keeps falling off {action.target}")
        return plan.fit.distance * self._scale

    def give(self, action: Action) -> Doing:
        hold, receiver = self._held(action.object), action.target
        name, oriented = hold.thing.name, action.pose is not None
        pose = self._own(self._before(receiver) if receiver else target_pose(self._scene, action))
        pose[2, 3] -= 0 if oriented else hold.thing.size[2] / 2
        plan = yield from self._extend(goals.Put(hold, pose, oriented, "offer"))
        self._objects.move(name, self._thing_pose(plan))
        self._objects.offers[name] = Offer(receiver)
        seconds = action.seconds or (_WAITING if receiver else _HOLDING_OUT)
        until = self._scene.time + seconds
        try:
            while name in self._hands.holds and self._scene.time < until:
                yield
        finally:
            self._objects.offers.pop(name, None)
        if name in self._hands.holds and receiver:
            raise ActionFailed(f"{receiver} did not take {name} within {seconds:g} s")
        if name in self._hands.holds:
            self._hands.release(name, self._thing_pose(plan))
        yield from self._scene.pause(0.3)
        return plan.fit.distance * self._scale

    def fasten(self, action: Action) -> Doing:
        """Every screw of the target: with the tool named or in hand, or else with the fingers."""
        if action.object is not None:
            yield from self.pick(action)
        tools = [hold for name, hold in self._hands.holds.items() if action.object in (None, name)]
        tool = next((hold for hold in tools if hold.thing.marks_of("tip")), None)
        if tool is not None and len(tool.sides) > 1:
            raise ActionFailed(f"{tool.thing.name} is in both hands; a tool needs just one")
        hands, worst = [tool.sides] if tool else self._free_hands(action.hand), 0.0
        screws = marks_of(self._scene, action.target, "screw") if action.target else []
        for screw in screws or [target_pose(self._scene, action)]:
            yield from self._hands.come_to_rest()
            goal = goals.Touch(self._own(screw), hands, action.at is None, tool)
            plan = yield from self._extend(goal)
            yield from self._turn_screw(goal, plan, action.seconds or _FASTENING)
            worst = max(worst, plan.fit.distance)
        return worst * self._scale

    def _turn_screw(self, goal: Goal, plan: Plan, seconds: float) -> Script:
        planner, until = self._hands.planner, self._scene.time + seconds
        (node,) = graph.way(goal.node, "screw")
        while self._scene.time < until:
            primitive = planner.model.primitives[node]
            turn = one_turn(primitive, plan.fit, goal.thing, planner.timing, self._random)
            yield from self._hands.work(turn, node)

    def _extend(self, goal: Goal) -> Generator[None, None, Plan]:
        plan = yield from self._approach.planned(goal)
        yield from self._hands.extend(plan, goal.primitive(plan.fit.sides), goal.thing)
        return plan

    def _own(self, pose: Array) -> Array:
        return rescaled(pose, 1 / self._scale)

    def _thing(self, name: str) -> Thing:
        part = self._scene.objects.world.objects[name]
        if name not in self._things or self._things[name].part is not part:
            self._things[name] = Thing(name, part, self._scale)
        return self._things[name]

    def _thing_pose(self, plan: Plan) -> Array:
        assert plan.out.thing_poses is not None
        return self._hands.in_world(plan.out.thing_poses[-1])

    def _is_offered(self, name: str) -> bool:
        offer = self._objects.offers.get(name)
        return offer is not None and offer.receiver in (None, self._name)

    def _resting_pose(self, name: str) -> Array:
        if name in self._objects.holders and not self._is_offered(name):
            raise ActionFailed(f"{self._objects.holders[name]} holds {name}")
        return object_pose(self._scene, name)

    def _held(self, name: str | None) -> Hold:
        """The one named, or the one taken last."""
        holds = [hold for each, hold in self._hands.holds.items() if name in (None, each)]
        if not holds:
            raise ActionFailed(f"{self._name} is not holding {name or 'anything'}")
        return holds[-1]

    def _free_hands(self, asked: str | None, counts: tuple[int, ...] = (1,)) -> list[Sides]:
        busy = {side: name for name, hold in self._hands.holds.items() for side in hold.sides}
        both: Sides = (joints.LEFT, joints.RIGHT)
        named: dict[str, Sides] = {"left": both[:1], "right": both[1:], "both": both}
        wanted = [sides for sides in named.values() if len(sides) in ((1,) if busy else counts)]
        wanted = [named[asked]] if asked else wanted
        if free := [sides for sides in wanted if not busy.keys() & sides]:
            return free
        holding = " and ".join(sorted(set(busy.values())))
        raise ActionFailed(f"{self._name} has no hand free for that, holding {holding}")

    def _resting_place(self, action: Action, hold: Hold) -> tuple[Array, bool]:
        """Where a thing goes, and whether that is its whole pose or only the point under it."""
        if action.target is None:
            return self._own(target_pose(self._scene, action)), action.pose is not None
        middle = target_pose(self._scene, action)[:3, 3]
        others = shapes.scaled_rows(self._hands.workplace(middle).world.rows, self._scale)
        if rests := marks_of(self._scene, action.target, "rest"):
            inside = [
                (rest @ np.r_[hold.thing.middle * self._scale, 1])[None, :3] for rest in rests
            ]
            taken = [shapes.distances_to(others, point).min(initial=1) < 0 for point in inside]
            return self._own(rests[int(np.argmin(taken))]), True
        radius = self._scale * math.hypot(*np.sort(hold.thing.size)[1:]) / 2
        here = self._scene.poses[self._name].root[:2]
        point = free_top(self._objects.solids(action.target), others, radius, here)
        if point is None:
            raise ActionFailed(f"there is no room on {action.target}")
        return self._own(transform(point)), False

    def _before(self, receiver: str) -> Array:
        """The point of a handover: on the giver's side of the receiver, if one can stand there."""
        people, (distance, share) = self._scene.scenario.people, _HANDOVER
        at = self._scene.poses[receiver].root
        place = self._approach.nearest_place(at, 2 * distance)
        if place is None:
            raise ActionFailed(f"there is no way to {receiver}")
        x, y = (Pose2(at[0], at[1], place.yaw) @ Pose2(-distance)).xy
        return transform((x, y, share * (people[receiver].height + people[self._name].height) / 2))
