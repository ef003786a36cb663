"""Checks between the values of a scenario that need nothing but the scenario."""

import math
from collections.abc import Collection

from tandem_core.errors import InputError, suggestion
from tandem_core.scenario.arm_checks import check_arms, check_mass, check_motion
from tandem_core.scenario.assembly import ASSEMBLY
from tandem_core.scenario.assembly_checks import check_assembly
from tandem_core.scenario.controller_checks import check_impact_lab
from tandem_core.scenario.engine_checks import check_engine
from tandem_core.scenario.person import Person, Routine
from tandem_core.scenario.process_checks import check_process
from tandem_core.scenario.requirements import read_requirement
from tandem_core.scenario.robot import Robot
from tandem_core.scenario.robot_checks import check_devices, check_topic_names
from tandem_core.scenario.scenario import Physics, Scenario
from tandem_core.scenario.source import Source
from tandem_core.scenario.tasks import check_actions
from tandem_core.scenario.values import Key, Pose, Spec, hours
from tandem_core.scenario.world import Part, Room, Wall, World, Zone

# Contacts name the building's parts in this way.
RESERVED_NAMES = ("walls", "floor")
MAX_ATTACHMENT_DEPTH = 32
_SLACK = 1e-6


def check_scenario(scenario: Scenario, source: Source) -> None:
    """Raises an InputError for the first contradiction."""
    _check_clock(scenario.physics, source)
    _check_names(scenario, source)
    _check_world(scenario.world, ("world",), source)
    check_arms(scenario, source)
    _check_attachments(scenario.world, scenario.robots, ("world",), source)
    for name, person in scenario.people.items():
        _check_person(person, ("people", name), source)
        _check_person_in_world(person, scenario.world, ("people", name), source)
        check_actions(person.tasks or (), name, scenario, ("people", name, "tasks"), source)
    for name in scenario.agents:
        _check_agent(scenario, name, source)
    for name, robot in scenario.robots.items():
        _check_robot(robot, ("robots", name), source)
        _check_robot_in_scenario(robot, scenario, ("robots", name), source)
    check_topic_names(scenario.robots, source)
    check_process(scenario, source)
    check_impact_lab(scenario, source)
    check_assembly(scenario, source)
    check_engine(scenario, source)
    for key, text in scenario.conditions().items():
        try:
            read_requirement(text)
        except InputError as error:
            raise source.error(key, f"is {text[:80]!r}; {error}") from None


def check_model(model: Spec, source: Source) -> None:
    """The checks that a model can pass or fail without a scenario around it."""
    if isinstance(model, World):
        _check_world(model, (), source)
        _check_attachments(model, None, (), source)
    elif isinstance(model, Part):
        check_mass(model, (), source)
    elif isinstance(model, Person):
        _check_person(model, (), source)
    elif isinstance(model, Robot):
        _check_robot(model, (), source)


def _check_clock(physics: Physics, source: Source) -> None:
    steps = physics.tick / physics.step
    if round(steps) < 1 or abs(steps - round(steps)) > _SLACK:
        written = "tick" if source.nearest(("physics", "tick"))[1][-1:] == ("tick",) else "step"
        raise source.error(
            ("physics", written),
            f"does not fit: a tick ({physics.tick:g} s) must be a whole number of steps "
            f"({physics.step:g} s)",
        )


def _check_agent(scenario: Scenario, name: str, source: Source) -> None:
    agent, key = scenario.agents[name], ("agents", name)
    if not (agent.template or agent.tree or agent.python):
        raise source.error(key, "needs a template, a tree or python")
    if agent.tree and agent.python:
        raise source.error((*key, "python"), "and tree exclude each other")
    if agent.events and not agent.template:
        raise source.error((*key, "events"), "needs a template, which has the endpoints")
    bodies = [*scenario.robots, *scenario.arms, *scenario.people_present()]
    if agent.body is not None and agent.body not in bodies:
        hint = suggestion(agent.body, bodies)
        raise source.error((*key, "body"), f"is no robot, arm or person; {hint}")


def _check_names(scenario: Scenario, source: Source) -> None:
    groups: dict[Key, Collection[str]] = {
        ("world", "objects"): scenario.world.objects,
        ("robots",): scenario.robots,
        ("arms",): scenario.arms,
        ("people",): scenario.people,
        (ASSEMBLY, "parts"): scenario.assembly.parts if scenario.assembly else (),
    }
    owners: dict[str, Key] = {}
    for group, names in groups.items():
        for name in names:
            if name in RESERVED_NAMES:
                raise source.error((*group, name), "has a name that is kept for the building")
            if name == ASSEMBLY and scenario.assembly:
                raise source.error((*group, name), "has a name that is kept for the assembly")
            if name in owners:
                cause = f"shares its name with one of the {owners[name][-1]}; rename one of them"
                raise source.error((*group, name), cause)
            owners[name] = group


def _check_world(world: World, key: Key, source: Source) -> None:
    if world.cad is not None and (
        world.cad.pose.z or world.cad.pose.roll_deg or world.cad.pose.pitch_deg
    ):
        cause = "takes only x, y and yaw_deg: the floor is found, and `up` says which way is up"
        raise source.error((*key, "cad", "pose"), cause)
    for name, wall in world.walls.items():
        _check_wall(wall, (*key, "walls", name), source)
    for name, part in world.objects.items():
        check_motion(part, (*key, "objects", name), source)
    for group in ("rooms", "keep_out"):
        for name, room in getattr(world, group).items():
            if not encloses_area(room):
                cause = "encloses no area; list the corners in order round the room"
                raise source.error((*key, group, name, "outline"), cause)


def encloses_area(room: Room | Zone) -> bool:
    edges = zip(room.outline, (*room.outline[1:], room.outline[0]), strict=True)
    return abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in edges)) / 2 >= _SLACK


def _check_wall(wall: Wall, key: Key, source: Source) -> None:
    length = math.dist(wall.start, wall.end)
    if length < _SLACK:
        raise source.error((*key, "end"), "is the same as its start")
    reached = 0.0
    for index, opening in sorted(enumerate(wall.openings), key=lambda entry: entry[1].at):
        low, high = opening.at - opening.width / 2, opening.at + opening.width / 2
        span = f"reaches from {low:g} to {high:g} m"
        if low < -_SLACK or high > length + _SLACK:
            cause = f"{span}, outside its wall, which is {length:g} m long"
            raise source.error((*key, "openings", index), cause)
        if low < reached - _SLACK:
            cause = f"{span}, into the opening that ends at {reached:g} m"
            raise source.error((*key, "openings", index), cause)
        reached = high


def _check_attachments(
    world: World, robots: Collection[str] | None, key: Key, source: Source
) -> None:
    """`robots` is None for a world on its own, whose robots are not known yet."""
    for name in world.objects:
        chain = [name]
        while (parent := world.objects[chain[-1]].attach_to) is not None:
            where = (*key, "objects", chain[-1], "attach_to")
            robot, slash, _ = parent.partition("/")
            if slash and (robots is None or robot in robots):
                break
            if slash:
                raise source.error(where, f"names no robot; {suggestion(robot, robots or ())}")
            if robots and parent in robots:
                raise source.error(where, f"names a robot; add one of its links, as {parent}/LINK")
            if parent not in world.objects:
                others = (other for other in world.objects if other != chain[-1])
                raise source.error(where, f"is {parent!r}; {suggestion(parent, others)}")
            if parent in chain:
                raise source.error(where, f"closes a cycle: {' -> '.join([*chain, parent])}")
            if len(chain) > MAX_ATTACHMENT_DEPTH:
                raise source.error(where, f"is over {MAX_ATTACHMENT_DEPTH} attachments deep")
            chain.append(parent)


def _check_range(span: tuple[float, float], key: Key, source: Source) -> None:
    if span[0] > span[1]:
        raise source.error(key, f"is [{span[0]:g}, {span[1]:g}]; the smaller value comes first")


def _check_on_floor(pose: Pose | None, key: Key, source: Source) -> None:
    for name in ("z", "roll_deg", "pitch_deg"):
        if pose is not None and getattr(pose, name) != 0:
            cause = "must be 0: robots and people start upright on the floor"
            raise source.error((*key, "pose", name), cause)


def _check_person(person: Person, key: Key, source: Source) -> None:
    _check_range(person.stay, (*key, "stay"), source)
    _check_on_floor(person.pose, key, source)
    if person.routine is not None:
        _check_routine(person.routine, (*key, "routine"), source)


def _check_routine(routine: Routine, key: Key, source: Source) -> None:
    times: dict[float, str] = {}
    for time, weights in routine.rooms.items():
        if hours(time) in times:
            raise source.error((*key, "rooms", time), f"is the same time as {times[hours(time)]}")
        times[hours(time)] = time
        if not any(weights.values()):
            raise source.error((*key, "rooms", time), "needs a room with a weight above 0")


def _check_room(room: str | None, world: World, key: Key, source: Source) -> None:
    if room is not None and room not in world.rooms:
        raise source.error(key, f"names an unknown room, {room!r}; {suggestion(room, world.rooms)}")


def _check_routine_rooms(routine: Routine, world: World, key: Key, source: Source) -> None:
    if not world.rooms:
        raise source.error(key, "needs rooms, and world.rooms has none")
    # A log takes the place of the typed weights, which may then stem from another world.
    for time, weights in routine.rooms.items() if routine.log is None else ():
        for room in weights:
            _check_room(room, world, (*key, "rooms", time, room), source)
    for logged, renamed in routine.room_names.items():
        _check_room(renamed, world, (*key, "room_names", logged), source)


def _check_person_in_world(person: Person, world: World, key: Key, source: Source) -> None:
    _check_room(person.room, world, (*key, "room"), source)
    if person.routine is not None:
        _check_routine_rooms(person.routine, world, (*key, "routine"), source)


def _check_robot(robot: Robot, key: Key, source: Source) -> None:
    _check_on_floor(robot.pose, key, source)
    if robot.search is not None and robot.tour is not None:
        cause = "is a second task beside search; set one of them to null"
        raise source.error((*key, "tour"), cause)
    needs = {"navigation": ("lidar",), "search": ("navigation", "camera"), "tour": ("navigation",)}
    for ability, parts in needs.items():
        for part in parts:
            if getattr(robot, ability) is not None and getattr(robot, part) is None:
                raise source.error((*key, ability), f"needs the robot to have `{part}`")
    check_devices(robot, key, source)
    if robot.tour is not None:
        _check_range(robot.tour.leg, (*key, "tour", "leg"), source)
    if robot.search is not None and robot.search.routine is not None:
        _check_routine(robot.search.routine, (*key, "search", "routine"), source)


def _check_robot_in_scenario(robot: Robot, scenario: Scenario, key: Key, source: Source) -> None:
    world = scenario.world
    if robot.navigation is not None and robot.navigation.map == "world" and world.map is None:
        raise source.error((*key, "navigation", "map"), "is 'world', but world.map is not set")
    if robot.keeps_distance and not (robot.tracker or scenario.tracker):
        raise source.error((*key, "keeps_distance"), "needs a tracker, its own or the scenario's")
    if robot.search is None:
        return
    if not world.rooms:
        raise source.error((*key, "search"), "needs rooms to search, and world.rooms has none")
    if robot.search.routine is not None:
        _check_routine_rooms(robot.search.routine, world, (*key, "search", "routine"), source)
