"""The checks of a scenario that need its geometry or the files that it names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tandem_core.body_regions import read_body_regions
from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Pose2
from tandem_core.routine import room_probabilities
from tandem_core.scenario import Scenario
from tandem_core.scenario.arm import Arm
from tandem_core.scenario.loader import load_model, load_with_source, model_levels
from tandem_core.scenario.mechanism import Tool
from tandem_core.scenario.person import Routine
from tandem_core.scenario.robot import Robot
from tandem_core.scenario.scatter import scattered
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key, Spec
from tandem_core.scenario.world import World
from tandem_geometry.arm_checks import arm_occupants, check_belts, checked_arm, checked_tool
from tandem_geometry.base_checks import check_frame_names, checked_base
from tandem_geometry.map_file import read_map
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_geometry.packing import check_packing
from tandem_geometry.placement import robot_start, tour_goals
from tandem_geometry.solids import cad_solids
from tandem_geometry.start_overlaps import check_overlaps, robot_occupants, world_occupants
from tandem_geometry.urdf import Urdf
from tandem_geometry.urdf_file import read_urdf
from tandem_geometry.zones import zone_gaps


def load_checked(
    name_or_path: str | Path, overrides: Sequence[str] = (), seed: int | None = None
) -> Scenario:
    """A scenario that is fit to run, or an InputError with file and line."""
    scenario, source = load_with_source(name_or_path, overrides, seed)
    check_geometry(scenario, source)
    return scenario


def check_geometry(scenario: Scenario, source: Source) -> None:
    grid = _world_map(scenario.world, ("world",), source)
    urdfs = {
        name: _checked_urdf(robot, ("robots", name), source)
        for name, robot in scenario.robots.items()
    }
    _check_carrying_links(scenario.world, urdfs, source)
    check_frame_names(scenario.robots, urdfs, source)
    for key, routine in _routines(scenario):
        if routine.log is not None:
            with _named_at((*key, "log"), source):
                room_probabilities(routine, list(scenario.world.rooms), 0.0)
    occupants = world_occupants(scattered(scenario).world, scenario.people_present(), ("world",))
    for name, robot in scenario.robots.items():
        with _named_at(("robots", name), source):
            start = robot_start(scenario, name)
        _check_outside_zones(scenario, name, start, source)
        occupants += robot_occupants(name, robot, urdfs[name], start, scenario.world)
    with _named_at(("safety", "body_regions"), source):
        if scenario.safety.body_regions is not None:
            read_body_regions(scenario.safety.body_regions)
    if scenario.assembly is not None:
        from tandem_geometry.cad.assembly_checks import check_parts

        check_parts(scenario, scenario.assembly, source)
    check_belts(scenario.world, source)
    if scenario.arm_controller and scenario.arm_controller.box:
        check_packing(scenario.world, scenario.arm_controller.box, source)
    check_overlaps(occupants + arm_occupants(scenario, source), grid, source)
    for name in scenario.robots:
        with _named_at(("robots", name, "tour"), source):
            tour_goals(scenario, name)


def _check_outside_zones(scenario: Scenario, name: str, start: Pose2, source: Source) -> None:
    robot = scenario.robots[name]
    for label, zone in scenario.world.keep_out.items():
        heeds = robot.navigation is None or robot.navigation.keep_out
        if heeds and zone_gaps(zone, start.xy[None])[0] < robot.radius:
            cause = f"puts it in the keep-out zone {label}; give it a place outside"
            raise source.error(("robots", name, "pose"), cause)


def load_checked_model(path: Path) -> tuple[str, Spec]:
    """A model file on its own: its kind and its content. Each level of detail is checked too."""
    for level in model_levels(path):
        _checked_model(path, level)
    return _checked_model(path, None)


def _checked_model(path: Path, detail: str | None) -> tuple[str, Spec]:
    kind, model, source = load_model(path, detail)
    if isinstance(model, Robot):
        _checked_urdf(model, (), source)
    elif isinstance(model, Arm):
        checked_arm(model, source)
    elif isinstance(model, Tool):
        checked_tool(model, source)
    elif isinstance(model, World):
        check_overlaps(world_occupants(model, {}, ()), _world_map(model, (), source), source)
    return kind, model


@contextmanager
def _named_at(key: Key, source: Source) -> Iterator[None]:
    """An error in another file also says which line of the scenario led there."""
    try:
        yield
    except InputError as error:
        raise source.error(key, f"cannot be used: {error}") from None


def _world_map(world: World, key: Key, source: Source) -> OccupancyMap | None:
    """The map if there is one, once it and any CAD room have been read."""
    with _named_at((*key, "cad"), source):
        cad_solids(world)
    if world.map is None:
        return None
    with _named_at((*key, "map"), source):
        grid = read_map(world.map)
    if not grid.free.any():
        cause = f"cannot be used: {world.map} has no free cell; check negate and free_thresh"
        raise source.error((*key, "map"), cause)
    return grid


def _routines(scenario: Scenario) -> Iterator[tuple[Key, Routine]]:
    for name, person in scenario.people.items():
        if person.routine is not None:
            yield ("people", name, "routine"), person.routine
    for name, robot in scenario.robots.items():
        if robot.search is not None and robot.search.routine is not None:
            yield ("robots", name, "search", "routine"), robot.search.routine


def _checked_urdf(robot: Robot, key: Key, source: Source) -> Urdf:
    """The robot's URDF, once it is known to have every link and joint that the robot names."""
    with _named_at((*key, "urdf"), source):
        urdf = read_urdf(robot.urdf)
    urdf = checked_base(robot, urdf, key, source)
    if robot.navigation is not None and isinstance(robot.navigation.map, Path):
        with _named_at((*key, "navigation", "map"), source):
            read_map(robot.navigation.map)
    return urdf


def _check_carrying_links(world: World, urdfs: dict[str, Urdf], source: Source) -> None:
    for name, part in world.objects.items():
        robot, slash, link = (part.attach_to or "").partition("/")
        if slash and link not in urdfs[robot].links:
            cause = f"names no link of {robot}; {suggestion(link, urdfs[robot].links)}"
            raise source.error(("world", "objects", name, "attach_to"), cause)
