"""Where robots start and where their tours lead, when the scenario leaves that to the seed."""

import math

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array, Pose2
from tandem_core.random_streams import random_stream
from tandem_core.scenario import Scenario
from tandem_geometry.floor_plan import FloorPlan

PASSING_MARGIN = 0.13  # metres on each side of a robot in the narrowest gap on its way
STANDING_MARGINS = (0.35, PASSING_MARGIN)  # metres around a drawn place: liked, and least
PERSON_SPACE = 0.8  # metres around a person's given start

# Several nodes of one process ask about the same scenario.
_plans: list[tuple[Scenario, float, FloorPlan]] = []


def robot_start(scenario: Scenario, name: str) -> Pose2:
    """The robot's given pose, or one on the main floor that is clear of things and of others."""
    robot = scenario.robots[name]
    if robot.pose is not None:
        return robot.pose.on_floor()
    plan = _floor_plan(scenario, robot.height)
    area = plan.main_area(robot.radius + PASSING_MARGIN).copy()
    if robot.tour and robot.tour.goals:
        ways = plan.distances(np.array(robot.tour.goals[0]), robot.radius + PASSING_MARGIN)
        area = np.isfinite(ways) if np.isfinite(ways).any() else area
    for centre, radius in _taken(scenario, name):
        cells = np.argwhere(area)
        near = np.linalg.norm(plan.grid.centres(cells) - centre, axis=1) < radius + robot.radius
        area[tuple(cells[near].T)] = False
    random = random_stream(scenario.seed, f"placement/{name}/start")
    place = _draw(plan, random, robot.radius, area)
    if place is None:
        raise InputError(
            f"there is no free floor for robots.{name}, which needs a circle of "
            f"{2 * (robot.radius + PASSING_MARGIN):.2f} m",
            scenario.world.map,
        )
    return Pose2(float(place[0]), float(place[1]), float(random.uniform(-math.pi, math.pi)))


def tour_goals(scenario: Scenario, name: str) -> tuple[tuple[float, float], ...]:
    """The tour's given goals, or drawn ones that the robot can reach one after another.

    Where the floor is too small for the shortest leg, the farthest places are taken.
    """
    robot = scenario.robots[name]
    if robot.tour is None:
        return ()
    if robot.tour.goals:
        return robot.tour.goals
    plan = _floor_plan(scenario, robot.height)
    random = random_stream(scenario.seed, f"placement/{name}/goals")
    shortest, longest = sorted(robot.tour.leg)
    here = robot_start(scenario, name).xy
    goals = []
    for _ in range(robot.tour.count):
        ways = plan.distances(here, robot.radius + PASSING_MARGIN, longest)
        reached = np.isfinite(ways)
        far_enough = ways >= min(shortest, 0.8 * ways[reached].max(initial=0))
        place = _draw(plan, random, robot.radius, reached & far_enough)
        if place is None:
            raise InputError(
                f"robots.{name} can reach no goal from ({here[0]:.2f}, {here[1]:.2f}); "
                "there is no free floor around it",
                scenario.world.map,
            )
        goals.append((float(place[0]), float(place[1])))
        here = place
    return tuple(goals)


def _draw(plan: FloorPlan, random: np.random.Generator, radius: float, area: Array) -> Array | None:
    for margin in STANDING_MARGINS:
        if (place := plan.random_place(random, radius + margin, area)) is not None:
            return place
    return None


def _taken(scenario: Scenario, name: str) -> list[tuple[Array, float]]:
    """Discs around whoever has a given start, and around the robots that draw theirs earlier."""
    people = scenario.people_present().values()
    discs = [(person.pose.on_floor().xy, PERSON_SPACE) for person in people if person.pose]
    names = list(scenario.robots)
    for index, (other, robot) in enumerate(scenario.robots.items()):
        if robot.pose is not None or index < names.index(name):
            discs.append((robot_start(scenario, other).xy, robot.radius + 0.5))
    return discs


def _floor_plan(scenario: Scenario, height: float) -> FloorPlan:
    for known, known_height, plan in _plans:
        if known is scenario and known_height == height:
            return plan
    _plans[:] = [(scenario, height, FloorPlan.of(scenario, height))]
    return _plans[0][2]
