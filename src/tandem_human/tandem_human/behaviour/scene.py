"""The world as its people know it: the true floor, the furniture, the robots and each other."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_core.scenario import Scenario
from tandem_core.scenario.world import World
from tandem_geometry.floor_plan import STEP_OVER, FloorPlan
from tandem_geometry.placement import robot_start, tour_goals
from tandem_geometry.solids import Solid, doorways, inside, part_pose, part_solids
from tandem_human.behaviour.obstacles import Disc, RobotView, densified

# A foot swings about 0.4 m ahead of the hips, further than the body's radius.
ROBOT_MARGIN = 0.22
# A plan this old, of a robot that stands still, has been given up or carried out.
_PLAN_LIFETIME = 6.0


class Scene:
    """`floor` has what is fixed. Whatever can move is a disc, kept up to date by `observe`."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.time = scenario, 0.0
        world = scenario.world
        poses = {name: part_pose(world, name) for name in world.objects}
        self._start_poses = {name: pose for name, pose in poses.items() if pose is not None}
        self._carriers = {name: _loose_carrier(world, name) for name in self._start_poses}
        fixed = {name: world.objects[name] for name, by in self._carriers.items() if by is None}
        bare = scenario.model_copy(update={"world": world.model_copy(update={"objects": fixed})})
        self.floor = FloorPlan.of(bare)
        self.doors = np.array([door.xy for door in doorways(world)]).reshape(-1, 2)
        self.robots: dict[str, RobotView] = {}
        for name, robot in scenario.robots.items():
            start = robot_start(scenario, name)
            self.robots[name] = RobotView(Disc(start.x, start.y, robot.radius, ROBOT_MARGIN))
        # The side from which help comes, which decides what "behind" furniture is.
        starts = [(view.disc.x, view.disc.y) for view in self.robots.values()]
        self.entry = np.array(starts[0] if starts else (0.0, 0.0))
        self.people: dict[str, tuple[Disc, ...]] = {}
        self._shifts = {name: Pose2() for name, by in self._carriers.items() if by == name}
        self._loose_at_start = {name: self._discs_of(name) for name in self._shifts}
        self._loose = dict(self._loose_at_start)
        self._room_cells: dict[str, Array] = {}

    @property
    def loose_names(self) -> list[str]:
        return list(self._shifts)

    @property
    def loose(self) -> list[Disc]:
        return [disc for discs in self._loose.values() for disc in discs]

    def bodies(self, but: str) -> list[Disc]:
        """Robots, and everybody but the person named."""
        others = [disc for name, discs in self.people.items() if name != but for disc in discs]
        return [robot.disc for robot in self.robots.values()] + others

    def observe_robots(self, rows: Sequence[Sequence[float]]) -> None:
        """A row (x, y, vx, vy) a robot, in the scenario's order."""
        for robot, (x, y, vx, vy) in zip(self.robots.values(), rows, strict=True):
            moving = math.hypot(vx, vy) > 0.02
            robot.disc = Disc(x, y, robot.disc.radius, ROBOT_MARGIN, vx * moving, vy * moving)
            if not moving and self.time - robot.planned_at > _PLAN_LIFETIME:
                robot.plan = robot.plan[:0]

    def observe_plan(self, robot: str, corners: Array) -> None:
        view = self.robots[robot]
        view.plan = densified(corners, 0.15) if len(corners) else np.empty((0, 2))
        view.planned_at = self.time

    def observe_loose(self, poses: Mapping[str, Pose2]) -> None:
        """Where loose objects are now. One that is left out has been deleted."""
        self._loose = {}
        for name, pose in poses.items():
            shift = self._shifts[name] = pose @ Pose2.from_matrix(self._start_poses[name]).inverse()
            moved = [(disc, shift @ Pose2(disc.x, disc.y)) for disc in self._loose_at_start[name]]
            self._loose[name] = [replace(disc, x=at.x, y=at.y) for disc, at in moved]

    def object_poses(self) -> dict[str, Array]:
        """The present 4x4 pose of every object that does not ride on a robot."""
        return {
            name: self._shifts[by].matrix() @ pose if (by := self._carriers[name]) else pose
            for name, pose in self._start_poses.items()
            if self._carriers[name] in (None, *self._loose)
        }

    def furniture(self) -> list[Solid]:
        objects = self.scenario.world.objects
        poses = self.object_poses().items()
        return [solid for name, pose in poses for solid in part_solids(objects[name], pose)]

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

    def floor_around(self, points: Array, margin: float) -> FloorPlan:
        """The floor near some points. Searches on it cost the same however large the map is."""
        grid = self.floor.grid
        cells, rim = grid.cells_at(points), math.ceil(margin / grid.resolution) + 1
        low = np.clip(cells.min(0) - rim, 0, np.array(grid.cells.shape) - 1)
        high = np.maximum(cells.max(0) + rim, low + 1)
        window = grid.cells[low[0] : high[0], low[1] : high[1]]
        if window.size > 0.7 * grid.cells.size:
            return self.floor
        corner = Pose2(float(low[1]) * grid.resolution, float(low[0]) * grid.resolution)
        return FloorPlan(replace(grid, cells=window, origin=grid.origin @ corner))

    def _discs_of(self, name: str) -> list[Disc]:
        """One around the whole object; none for a rug, or for a cup that stands on a table."""
        solids = part_solids(self.scenario.world.objects[name], self._start_poses[name])
        hulls = [solid.hull_points() for solid in solids if solid.solid and solid.top > STEP_OVER]
        if not hulls or min(hull[:, 2].min() for hull in hulls) > 0.3:
            return []
        points = np.vstack(hulls)[:, :2]
        middle = (points.min(0) + points.max(0)) / 2
        return [Disc(middle[0], middle[1], float(np.linalg.norm(points - middle, axis=1).max()))]


def _loose_carrier(world: World, name: str | None) -> str | None:
    """The loose object that this one is, or is fixed to."""
    while name is not None and world.objects[name].mass is None:
        name = world.objects[name].attach_to
    return name
