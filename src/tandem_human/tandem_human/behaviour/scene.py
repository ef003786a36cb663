"""The world as its people know it: the true floor, the furniture, the robots and each other."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_core.scenario import Scenario
from tandem_core.scenario.world import Part
from tandem_core.separation import berth_of
from tandem_geometry.floor_plan import FloorPlan
from tandem_geometry.placement import robot_start, tour_goals
from tandem_geometry.solids import Solid, doorways, inside, part_pose, wall_solids
from tandem_human.behaviour.objects import Objects
from tandem_human.behaviour.obstacles import Disc, RobotView, densified
from tandem_human.behaviour.turns import Turns
from tandem_human.body.pose import BodyPose

# A foot swings about 0.4 m ahead of the hips, further than the body's radius.
ROBOT_MARGIN = 0.22
# A plan this old, of a robot that stands still, has been given up or carried out.
_PLAN_LIFETIME = 6.0
_HEADROOM = 1.9
# Metres, and the seconds for which that stays good enough.
_NEIGHBOURHOOD, _NEIGHBOURS_FOR = 4.5, 0.5


class Scene:
    """`floor` has what is fixed. Whatever can move is a disc, kept up to date from outside.

    `time` is that of the frames being worked out, which is ahead of the world's.
    """

    def __init__(self, scenario: Scenario, frame_time: float) -> None:
        self.scenario, self.frame_time, self.time = scenario, frame_time, 0.0
        world = scenario.world
        self.objects = Objects(world)
        self._floors: dict[int, FloorPlan] = {}
        self._room_cells: dict[str, Array] = {}
        self._survey()
        self.doors = np.array([door.xy for door in doorways(world)]).reshape(-1, 2)
        self.robots: dict[str, RobotView] = {}
        for name, robot in scenario.robots.items():
            start = robot_start(scenario, name)
            self.robots[name] = RobotView(
                Disc(start.x, start.y, robot.radius, ROBOT_MARGIN),
                yaw=start.yaw,
                berth=berth_of(scenario, name),
            )
        # The side from which help comes, which decides what "behind" furniture is.
        starts = [(view.disc.x, view.disc.y) for view in self.robots.values()]
        self.entry = np.array(starts[0] if starts else (0.0, 0.0))
        self.people: dict[str, tuple[Disc, ...]] = {}
        self.poses: dict[str, BodyPose] = {}
        self.turns = Turns(self.people)
        self._neighbours: dict[str, tuple[float, list[str]]] = {}

    def _survey(self) -> None:
        self._floors.clear()
        self._room_cells.clear()
        solids = [solid for name in self.objects.fixed for solid in self.objects.solids(name)]
        self._undersides = sorted(it.bottom for it in solids + wall_solids(self.scenario.world))
        self.floor = self.floor_for(_HEADROOM)

    def observe_layout(self, poses: Mapping[str, Array]) -> None:
        """The 4x4 pose of every model, after one has been moved or removed."""
        if self.objects.rearrange(poses):
            self._survey()

    def observe_spawn(self, name: str, part: Part, pose: Array) -> None:
        self.objects.learn(name, part, pose)
        self.scenario = self.scenario.model_copy(update={"world": self.objects.world})
        if name in self.objects.fixed:
            self._survey()

    @property
    def loose(self) -> list[Disc]:
        return self.objects.discs

    def pause(self, seconds: float) -> Iterator[None]:
        """A script that does nothing for a while."""
        until = self.time + seconds
        while self.time < until:
            yield

    def floor_for(self, height: float) -> FloorPlan:
        """For someone this tall, who can walk under whatever is higher."""
        blocking = bisect_left(self._undersides, height)
        if blocking not in self._floors:
            world = self.scenario.world
            fixed = {name: self.objects.as_part(name) for name in self.objects.fixed}
            bare = {"world": world.model_copy(update={"objects": fixed})}
            self._floors[blocking] = FloorPlan.of(self.scenario.model_copy(update=bare), height)
        return self._floors[blocking]

    def bodies(self, but: str) -> list[Disc]:
        """Robots, and everybody but the person named."""
        others = [disc for name, discs in self.people.items() if name != but for disc in discs]
        return self._robot_discs() + others

    def _robot_discs(self) -> list[Disc]:
        return [disc for robot in self.robots.values() for disc in (robot.disc, *robot.hand)]

    def bodies_near(self, name: str) -> list[Disc]:
        """The same, but only those whom this person could meet within a second or two.

        Who they are is looked up now and then, so that a crowd costs a walker nothing.
        """
        until, names = self._neighbours.get(name, (-math.inf, []))
        if self.time >= until:
            x, y = self.people[name][0].x, self.people[name][0].y
            names = [
                other
                for other, discs in self.people.items()
                if other != name and math.hypot(discs[0].x - x, discs[0].y - y) < _NEIGHBOURHOOD
            ]
            self._neighbours[name] = self.time + _NEIGHBOURS_FOR, names
        others = [disc for other in names for disc in self.people[other]]
        return self._robot_discs() + others

    def observe_robots(self, rows: Sequence[Sequence[float]]) -> None:
        """A row (x, y, yaw, vx, vy) a robot, in the scenario's order."""
        for robot, (x, y, yaw, vx, vy) in zip(self.robots.values(), rows, strict=True):
            robot.yaw, moving = yaw, math.hypot(vx, vy) > 0.02
            robot.disc = Disc(x, y, robot.disc.radius, ROBOT_MARGIN, vx * moving, vy * moving)
            if not moving and self.time - robot.planned_at > _PLAN_LIFETIME:
                robot.plan = robot.plan[:0]

    def observe_plan(self, robot: str, corners: Array) -> None:
        view = self.robots[robot]
        view.plan = densified(corners, 0.15) if len(corners) else np.empty((0, 2))
        view.planned_at = self.time

    def furniture(self) -> list[Solid]:
        """All objects but those that ride on a robot."""
        world = self.scenario.world
        standing = [name for name in world.objects if part_pose(world, name) is not None]
        return [solid for name in standing for solid in self.objects.solids(name)]

    @cached_property
    def robot_goals(self) -> Array:
        goals = [goal for name in self.robots for goal in tour_goals(self.scenario, name)]
        return np.array(goals).reshape(-1, 2)

    def floor_of(self, room: str) -> Array:
        """The middles of a room's free cells."""
        if room not in self._room_cells:
            outline = np.array(self.scenario.world.rooms[room].outline)
            grid = self.floor_around(outline, 0.0).grid
            points = grid.centres(np.argwhere(grid.free))
            self._room_cells[room] = points[inside(outline, points)]
        return self._room_cells[room]

    def floor_around(self, points: Array, margin: float, height: float = _HEADROOM) -> FloorPlan:
        """The floor near some points. Searches on it cost the same however large the map is."""
        whole = self.floor_for(height)
        grid = whole.grid
        cells, rim = grid.cells_at(points), math.ceil(margin / grid.resolution) + 1
        low = np.clip(cells.min(0) - rim, 0, np.array(grid.cells.shape) - 1)
        high = np.maximum(cells.max(0) + rim, low + 1)
        window = grid.cells[low[0] : high[0], low[1] : high[1]]
        if window.size > 0.7 * grid.cells.size:
            return whole
        corner = Pose2(float(low[1]) * grid.resolution, float(low[0]) * grid.resolution)
        return FloorPlan(replace(grid, cells=window, origin=grid.origin @ corner))
