import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem_agents.head import Head, cover
from tandem_agents.ports import Frame, Look, Sighting
from tandem_agents.travel_map import TravelMap
from tandem_agents.viewpoints import distance_to_outline, nearest_room, viewpoints_of
from tandem_core.frames import Pose2, wrap_angle
from tandem_core.scenario.world import Room
from tandem_geometry.occupancy_map import OCCUPIED, UNKNOWN, OccupancyMap
from tandem_geometry.solids import inside

HEAD = Head(1.18, math.radians(70), math.radians(55), 0.4, (-math.pi, math.pi), (-0.5, 1.2), 2.5)
BOX = ((0, 0), (4, 0), (4, 3), (0, 3))
FLOOR = viewpoints_of({"box": Room(outline=BOX)})[0].floor


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(-31, 31), min_size=1, max_size=8), st.sampled_from([0.45, 0.85, 2.05]))
def test_no_fewer_arcs_cover_the_bearings(tenths, width):
    bearings = np.array(tenths) / 10
    middles = cover(bearings, width)
    for bearing in bearings:
        assert min(abs(wrap_angle(bearing - middle)) for middle in middles) <= width / 2 + 1e-9
    for starts in combinations(bearings, len(middles) - 1):
        held = (bearings[:, None] - np.array(starts)) % math.tau <= width
        assert not held.any(axis=1).all()


@pytest.mark.parametrize("pose", [Pose2(2, 1.5, 0.3), Pose2(0.6, 0.6, -2.5), Pose2(3.4, 1.5, 3.1)])
def test_a_scan_shows_the_floor_of_the_room(pose):
    seen = np.any([HEAD.sees(pose, look, FLOOR) for look in HEAD.scan(pose, FLOOR)], axis=0)
    beyond_the_base = np.linalg.norm(FLOOR - pose.xy, axis=1) > 0.45
    assert seen[beyond_the_base].mean() > 0.97


def test_the_picture_starts_about_a_metre_out():
    ahead = np.array([[0.9, 0], [1.05, 0], [3, 1.9], [3, 2.5]])
    assert HEAD.sees(Pose2(), Look(0, 0.4), ahead).tolist() == [False, True, True, False]


def test_a_scan_from_a_corner_skips_the_walls():
    looks = HEAD.scan(Pose2(0.5, 0.5, math.pi / 4), FLOOR)
    level = [look.pan for look in looks if look.tilt == 0.4]
    assert len(level) == 3
    assert max(np.abs(level)) < 1


def test_near_floor_that_was_seen_on_the_way_needs_no_steep_look():
    pose = Pose2(2, 1.5, 0)
    on_the_way = [Frame(0, Pose2(x, 1.5, 0), Look(0, 0.5)) for x in (-0.5, 0.5, 1.5)]
    assert max(look.tilt for look in HEAD.scan(pose, FLOOR)) > 0.9
    assert max(look.tilt for look in HEAD.scan(pose, FLOOR, on_the_way)) == 0.4


def test_the_head_stays_on_its_side_for_somebody_right_behind():
    behind = Sighting(np.array([-2.0, -0.05]), 0.2, "fallen", False)
    look = HEAD.toward(Pose2(), behind, Look(3.1, 0.4), Look(0, 0))
    assert look.pan == math.pi
    assert look.tilt == pytest.approx(math.atan(0.98 / 2), abs=0.01)


def test_a_room_is_shared_by_the_area_nearest_to_each_viewpoint():
    room = Room(outline=BOX, viewpoints=((0.5, 1.5), (1.5, 1.5)))
    assert [point.share for point in viewpoints_of({"box": room})] == pytest.approx([0.25, 0.75])


def test_viewpoints_are_spread_over_both_legs_of_a_bent_room():
    room = Room(outline=((0, 0), (8, 0), (8, 2), (2, 2), (2, 8), (0, 8)))
    places = np.array([point.xy for point in viewpoints_of({"bent": room})])
    assert inside(room.outline, places).all()
    assert distance_to_outline(room, places).min() >= 0.6
    assert (places.max(axis=0) > 5).all()


def test_a_point_in_an_outer_wall_belongs_to_the_room_next_to_it():
    rooms = {"west": Room(outline=BOX), "east": Room(outline=((4, 0), (6, 0), (6, 3), (4, 3)))}
    assert nearest_room(rooms, np.array([6.05, 1.0])) == "east"


def test_travel_goes_round_known_walls_and_through_the_unknown():
    cells = np.full((80, 80), UNKNOWN, dtype=np.int8)
    start, goal = np.array([1.0, 0.5]), np.array([[3.0, 0.5]])

    def way():
        known = OccupancyMap(cells, 0.05, Pose2(0, -1))
        travel = TravelMap(known, {"box": Room(outline=BOX)}, start, 0.22)
        return travel.distances(start, goal)[0]

    assert way() == pytest.approx(2.0, abs=0.11)
    cells[:60, 40] = OCCUPIED
    assert way() == pytest.approx(2 * math.hypot(1, 1.7), rel=0.15)
