"""What a physics engine has to build for a scenario, in no engine's terms."""

from dataclasses import dataclass, replace

import numpy as np
from pydantic import ValidationError

from tandem_core.errors import InputError
from tandem_core.frames import Array, transform
from tandem_core.materials import Materials
from tandem_core.scenario import Scenario
from tandem_core.scenario.robot import Robot
from tandem_core.scenario.scatter import scattered
from tandem_core.scenario.values import dotted
from tandem_core.scenario.world import Part, World
from tandem_geometry.arms.installed import InstalledArm, installed_arms
from tandem_geometry.base_urdf import base_urdf
from tandem_geometry.cad.layout import Item, lay_out
from tandem_geometry.figure import Figure, Segment
from tandem_geometry.floor_plan import map_walls
from tandem_geometry.inertia import Inertia, part_inertia, uniform_inertia
from tandem_geometry.map_file import read_map
from tandem_geometry.placement import robot_start
from tandem_geometry.solids import Solid, part_anchor, part_solids, wall_solids
from tandem_geometry.travel import Timetable
from tandem_geometry.urdf import Urdf
from tandem_sim.lighting import Light, daylight

MACHINE_MASS = 2000.0  # kilograms, of a belt or a travelling object
SEGMENT_GYRATION = 0.1  # metres: the radius of gyration that every body segment is given


@dataclass(frozen=True)
class Body:
    """A rigid object at a 4x4 `pose`; fixed to the world if it has no `inertia`.

    `parts` holds its own solids under "body", and those of each object fixed to it. A belt
    or a body with a `timetable` is driven, and nothing stops it. One with a `twist` starts
    with it, and the contacts of one that `is_watched` are reported.
    """

    name: str
    pose: Array
    parts: dict[str, list[Solid]]
    inertia: Inertia | None = None
    belt_speed: float | None = None
    timetable: Timetable | None = None
    twist: tuple[float, ...] | None = None
    is_watched: bool = False

    def owner_of(self, part: str) -> str:
        """The object whose material one of its parts has."""
        return self.name if part == "body" else part

    def as_machine(self) -> Inertia:
        return uniform_inertia(self.parts["body"], MACHINE_MASS)

    @property
    def moves(self) -> bool:
        return self.inertia is not None or self.timetable is not None


@dataclass(frozen=True)
class RobotBody:
    """A robot at a 4x4 `pose`, with what is fixed to it in its links."""

    name: str
    pose: Array
    spec: Robot
    urdf: Urdf


@dataclass(frozen=True)
class Floor:
    """A polygon of shape (n, 2) in one colour."""

    outline: Array
    color: str


@dataclass(frozen=True)
class Scene:
    """A physics step lasts `step` seconds, and a tick is `steps_per_tick` of them."""

    step: float
    steps_per_tick: int
    bodies: tuple[Body, ...]
    floors: tuple[Floor, ...]
    robots: tuple[RobotBody, ...]
    figures: tuple[Figure, ...]
    lights: tuple[Light, ...]
    materials: Materials
    arms: tuple[InstalledArm, ...] = ()
    # Bodies that are not there at the start, each with the time at which it comes.
    arrivals: tuple[tuple[float, Body], ...] = ()
    # Whether it has an arm controller, whose runs can be saved.
    is_controlled: bool = False
    # Those of an assembly, which the engine only mirrors.
    parts: tuple[Item, ...] = ()

    def period_steps(self, rate: float) -> int:
        """Steps between the frames of a sensor with this rate, in whole ticks."""
        return max(1, round(1 / (rate * self.step * self.steps_per_tick))) * self.steps_per_tick


def segment_inertia(segment: Segment) -> Inertia:
    return Inertia(segment.mass, np.zeros(3), segment.mass * SEGMENT_GYRATION**2 * np.eye(3))


def build_scene(scenario: Scenario, figures: tuple[Figure, ...]) -> Scene:
    world = scattered(scenario).world
    watched = scenario.arm_controller.handled if scenario.arm_controller else ()
    robots = {name: _robot(scenario, name) for name in scenario.robots}
    walls = wall_solids(world) + (
        map_walls(read_map(world.map), world.wall_height) if world.map else []
    )
    bodies = [Body("walls", np.eye(4), {"body": walls})] if walls else []
    for name, part in world.objects.items():
        if part.mass is None and part.attach_to is not None:
            continue
        anchor, pose = part_anchor(world, name)
        if anchor is not None:
            robot, link = anchor.split("/", 1)
            pose = robots[robot].pose @ robots[robot].urdf.link_pose(link) @ pose
        parts = {"body": part_solids(part, np.eye(4)), **_fixed_to(world, name, np.eye(4))}
        timetable = Timetable(scenario, name) if part.travel else None
        if timetable:
            pose[:3, 3] = timetable.at(0.0)
        twist = part.velocity.twist() if part.velocity else None
        motion = part.belt.speed if part.belt else None, timetable, twist
        bodies.append(Body(name, pose, parts, part_inertia(part), *motion, name in watched))
    late = {name: part.arrives for name, part in world.objects.items() if part.arrives}
    return Scene(
        step=scenario.physics.step,
        steps_per_tick=round(scenario.physics.tick / scenario.physics.step),
        bodies=tuple(body for body in bodies if body.name not in late),
        floors=tuple(Floor(np.array(r.outline), r.floor_color) for r in world.rooms.values()),
        robots=tuple(robots.values()),
        figures=figures,
        lights=daylight(scenario.hour_at()),
        materials=Materials(scenario),
        arms=tuple(installed_arms(scenario).values()),
        arrivals=tuple((late[body.name], body) for body in bodies if body.name in late),
        is_controlled=scenario.arm_controller is not None,
        parts=tuple(lay_out(scenario).values()),
    )


def lone_body(world: World, name: str, description: str, pose: Array) -> Body:
    """The body of an object that is described as in a scenario, in JSON.

    One of the world's own comes back with all that is fixed to it.
    """
    try:
        part = Part.model_validate_json(description)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{dotted(fault['loc'])}: {fault['msg']}") from None
    if part.belt or part.travel or part.attach_to:
        raise InputError("an object with belt, travel or attach_to cannot join a run")
    for key in ("velocity", "scatter", "material", "contacts"):
        if getattr(part, key):
            raise InputError(f"an object with {key} cannot join a run")
    parts = {"body": part_solids(part, np.eye(4)), **_fixed_to(world, name, np.eye(4))}
    return Body(name, pose, parts, part_inertia(part))


def _robot(scenario: Scenario, name: str) -> RobotBody:
    spec = scenario.robots[name]
    urdf = base_urdf(spec)
    links = {}
    for link in urdf.links.values():
        fixed = _fixed_to(scenario.world, f"{name}/{link.name}", np.eye(4))
        solids = [solid for part in fixed.values() for solid in part]
        links[link.name] = replace(
            link,
            visuals=(*link.visuals, *solids),
            collisions=(*link.collisions, *(solid for solid in solids if solid.solid)),
        )
    lift = transform((0, 0, spec.pose.z if spec.pose else 0.0))
    pose = lift @ robot_start(scenario, name).matrix()
    return RobotBody(name, pose, spec, replace(urdf, links=links))


def _fixed_to(world: World, parent: str, parent_pose: Array) -> dict[str, list[Solid]]:
    """The solids of every object that is fixed to `parent`, directly or through others."""
    parts = {}
    for name, part in world.objects.items():
        if part.attach_to == parent and part.mass is None:
            pose = parent_pose @ part.pose.matrix()
            parts[name] = part_solids(part, pose)
            parts.update(_fixed_to(world, name, pose))
    return parts
