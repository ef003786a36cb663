import math

import numpy as np
import pytest

from tandem_core.errors import InputError
from tandem_core.frames import Pose2
from tandem_core.scenario import Scenario
from tandem_geometry.floor_plan import FloorPlan, map_walls
from tandem_geometry.map_file import write_map
from tandem_geometry.occupancy_map import FREE, OCCUPIED, OccupancyMap
from tandem_geometry.placement import robot_start, tour_goals

DRIVE = {"left_joint": "l", "right_joint": "r", "wheel_radius": 0.1, "wheel_separation": 0.3}
ROBOT = {"urdf": "r.urdf", "radius": 0.22, "height": 1.25, "drive": DRIVE, "tour": {}}


def two_rooms(door=0.9, **more):
    wall = {"start": (4, 0), "end": (4, 4), "openings": [{"at": 3, "width": door}]}
    rooms = {
        "west": {"outline": [(0, 0), (3.95, 0), (3.95, 4), (0, 4)]},
        "east": {"outline": [(4.05, 0), (7, 0), (7, 4), (4.05, 4)]},
    }
    rug = {"shapes": [{"size": (1, 1, 0.01)}], "pose": {"x": 1, "y": 1}}
    world = {"walls": {"middle": wall}, "rooms": rooms, "objects": {"rug": rug}}
    return Scenario.model_validate({"world": world} | more)


def on_map(folder, cells, **more):
    write_map(OccupancyMap(cells, 0.1, Pose2(3, -2, 0.7)), folder / "map.yaml")
    return Scenario.model_validate({"world": {"map": folder / "map.yaml"}} | more)


def test_clearance_is_the_distance_to_the_wall_and_rugs_do_not_count():
    plan = FloorPlan.of(two_rooms())
    assert plan.clearance([(3.5, 1), (4, 1), (-9, 0), (1, 1)]) == pytest.approx(
        [0.45, 0, 0, 1], abs=0.06
    )


def test_a_walk_goes_through_the_door_unless_it_is_narrow_or_taken():
    plan = FloorPlan.of(two_rooms())
    start, goal = np.array([3.0, 1.0]), np.array([5.0, 1.0])
    corners = plan.path(start, goal, 0.25)
    assert corners[[0, -1]].tolist() == [[3, 1], [5, 1]]
    assert plan.clearance(np.linspace(corners[:-1], corners[1:], 50)).min() >= 0.25
    assert 4 < np.linalg.norm(np.diff(corners, axis=0), axis=1).sum() < 5.5
    assert plan.path(start, goal, 0.5) is None
    assert plan.path(start, goal, 0.25, avoid=[(np.array([4.0, 3.0]), 0.3)]) is None


def test_walls_cover_exactly_the_occupied_cells():
    cells = np.random.default_rng(1).choice([-1, 0, 100, 100], size=(12, 15)).astype(np.int8)
    grid = OccupancyMap(cells, 0.2, Pose2(1, 2, 0.5))
    centres = grid.centres(np.argwhere(np.ones_like(cells)))
    covered = np.zeros(len(centres), dtype=bool)
    for wall in map_walls(grid):
        local = Pose2.from_matrix(wall.pose).inverse().apply(centres)
        covered |= (np.abs(local) < np.array(wall.size[:2]) / 2).all(axis=1)
    assert covered.tolist() == (cells == 100).ravel().tolist()


def test_a_hollow_square_is_four_walls():
    cells = np.pad(np.zeros((20, 30), np.int8), 2, constant_values=100)
    assert len(map_walls(OccupancyMap(cells, 0.05))) == 4


@pytest.mark.parametrize("seed", range(5))
def test_drawn_places_stay_on_the_robots_side_of_a_narrow_door(seed):
    scenario = two_rooms(door=0.4, seed=seed, robots={"a": ROBOT, "b": ROBOT})
    a, b = robot_start(scenario, "a"), robot_start(scenario, "b")
    assert math.dist(a.xy, b.xy) > 0.9
    assert robot_start(scenario.model_copy(), "a") == a
    for x, y in [a.xy, *tour_goals(scenario, "a")]:
        assert 0.45 < x < 3.5
        assert 0.45 < y < 3.55


@pytest.mark.parametrize("outside", [0, -1])
def test_places_are_inside_the_building(tmp_path, outside):
    room = np.pad(np.zeros((50, 50), np.int8), 1, constant_values=100)
    cells = np.pad(room, 40, constant_values=outside)
    if outside == -1:
        cells[60:70, 91] = cells[45:85, 92:130] = 0  # what a scanner saw through an open door
    for seed in range(4):
        scenario = on_map(
            tmp_path, cells, seed=seed, robots={"a": ROBOT | {"tour": {"leg": (1, 12)}}}
        )
        places = np.array([robot_start(scenario, "a").xy, *tour_goals(scenario, "a")])
        local = Pose2(3, -2, 0.7).inverse().apply(places)
        assert ((local > 4.1) & (local < 9.3)).all()


def test_a_map_without_room_for_the_robot_is_refused(tmp_path):
    scenario = on_map(tmp_path, np.zeros((4, 40), np.int8), robots={"a": ROBOT})
    with pytest.raises(InputError, match=r"no free floor for robots\.a"):
        robot_start(scenario, "a")


@pytest.mark.parametrize("shape", [(83, 101), (60, 75)])
def test_clearances_are_the_same_wherever_they_lie_in_memory(shape):
    cells = np.where(np.random.default_rng(0).random(shape) > 0.004, FREE, OCCUPIED)
    grid, clutter, found = OccupancyMap(cells.astype(np.int8), 0.05, Pose2()), [], set()
    for attempt in range(200):
        clutter += [np.empty(1000 + 16 * attempt, np.uint8), plan := FloorPlan(grid)]
        found.add(plan.clearances.tobytes())
    assert len(found) == 1
