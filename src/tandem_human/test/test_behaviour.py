"""Where people go, where they fall, how they treat robots, and what they say."""

from collections import Counter
from itertools import groupby, pairwise

import numpy as np
import pytest

from tandem_core.errors import InputError
from tandem_core.frames import Pose2
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import load_scenario
from tandem_geometry.floor_plan import FloorPlan
from tandem_geometry.placement import tour_goals
from tandem_geometry.solids import inside, wall_solids
from tandem_human.behaviour.crowd import Crowd
from tandem_human.behaviour.obstacles import densified
from tandem_human.behaviour.pedestrian import Pedestrian
from tandem_human.behaviour.voice import HELP, WELL
from tandem_human.body import skeleton
from tandem_human.figures import build_figures

DT = 0.04


@pytest.fixture(scope="module")
def flat():
    """Makes the apartment scenario with another resident."""
    base = load_scenario("apartment").model_dump()

    def make(seed=0, time_of_day="14:00", robot=None, **resident):
        person = base["people"]["resident"] | {"fall": {}} | resident
        robots = {"robot": base["robots"]["robot"] | ({"pose": robot} if robot else {})}
        changes = {"seed": seed, "time_of_day": time_of_day, "robots": robots}
        return Scenario.model_validate(base | changes | {"people": {"resident": person}})

    return make


def ticks(crowd, seconds):
    for _ in range(round(seconds / DT)):
        crowd.advance_to(crowd.scene.time + DT)
        yield crowd.replies()


def gap_to(life, x, y, radius):
    pose = life.mover.pose
    distances = np.linalg.norm(pose.balls()[:, :2] - (x, y), axis=1)
    return (distances - skeleton.BALL_RADII * pose.scale).min() - radius


def drive(crowd, goals, seconds):
    """A stubborn robot: it never leaves its path, and only stops for people ahead of it.

    Returns the goals reached, the least gap to a body, and the longest wait.
    """
    scene, plan = crowd.scene, FloorPlan.of(crowd.scene.scenario)
    disc = scene.robots["robot"].disc
    here, way, reached = np.array([disc.x, disc.y]), [], -1
    closest, wait, longest_wait = np.inf, 0.0, 0.0
    for _ in ticks(crowd, seconds):
        if len(way) < 2:
            if (reached := reached + 1) == len(goals):
                break
            way = densified(plan.path(here, np.array(goals[reached]), 0.3), 0.5 * DT)
            scene.observe_plan("robot", way)
        scene.robots["robot"].planned_at = scene.time
        ahead = way[min(15, len(way) - 1)]
        gaps = [(gap_to(life, *here, 0.22), life) for life in crowd.lives]
        closest = min(closest, *(gap for gap, _ in gaps))
        blocked = any(gap < 0.6 and gap_to(life, *ahead, 0.22) < 0.15 for gap, life in gaps)
        wait = (wait + DT) * blocked
        longest_wait = max(longest_wait, wait)
        way, before = way[int(not blocked) :], here
        here = way[0]
        scene.observe_robots([(*here, 0.0, *(here - before) / DT)])
    return reached, closest, longest_wait


def test_the_first_room_follows_the_routine_and_nights_are_spent_in_bed(flat):
    routine = {"rooms": {"07:00": {"kitchen": 3, "hall": 1}, "22:00": {"bedroom": 1}}}
    by_day = [Crowd(flat(seed, "09:00", routine=routine)).lives[0] for seed in range(24)]
    rooms = Counter(life.room for life in by_day)
    assert set(rooms) == {"kitchen", "hall"} and 13 <= rooms["kitchen"] <= 23
    assert {life.mover.activity for life in by_day} == {"standing", "sitting"}
    at_night = [Crowd(flat(seed, "02:00", routine=routine)).lives[0] for seed in range(10)]
    assert {life.room for life in at_night} == {"bedroom"}
    assert sum(life.mover.activity == "lying" for life in at_night) >= 7


def test_the_simulator_and_the_people_agree_on_the_start(flat):
    starts = [build_figures(flat(seed))[0].start_poses for seed in (1, 2)]
    assert np.array_equal(starts[0], Crowd(flat(1)).lives[0].mover.pose.rows())
    assert not np.array_equal(*starts)
    assert build_figures(flat(present=False)) == ()


def test_a_posture_that_the_room_does_not_offer_is_refused(flat):
    with pytest.raises(InputError, match="resident finds no free place for lying in kitchen"):
        Crowd(flat(room="kitchen", posture="lying"))


def test_a_resident_moves_on_in_legal_order_without_walking_through_things(flat):
    scenario = flat(3, stay=(1, 2), room="bedroom", posture="lying")
    crowd, plan = Crowd(scenario), FloorPlan.of(scenario)
    life, activities, rooms = crowd.lives[0], [], set()
    for _ in ticks(crowd, 120):
        activities.append(life.mover.activity)
        rooms.add(life.room)
        if life.mover.activity == "walking":
            assert plan.clearance(life.mover.pose.root[:2]) > 0.12
    order = [activity for activity, _ in groupby(activities)]
    assert order[:2] == ["lying", "rising"] and "standing_up" in order and "sitting_down" in order
    assert all(a != "lying" or b == "rising" for a, b in pairwise(order))
    assert len(rooms) >= 3


@pytest.mark.parametrize("seed", range(6))
def test_a_fall_passes_through_nothing_and_is_hidden_when_asked(flat, seed):
    hidden = seed % 2
    scenario = flat(seed, "random", fall={"probability": 1, "at": 1, "behind_furniture": hidden})
    crowd = Crowd(scenario)
    life, began, balls = crowd.lives[0], None, []
    for _ in ticks(crowd, 4):
        balls.append(life.mover.pose.balls()[:, :2])
        began = began or (life.mover.activity == "falling" and crowd.scene.time)
    assert began == pytest.approx(1, abs=0.1)
    assert (life.mover.activity, life.behind_furniture) == ("fallen", bool(hidden))
    for solid in [*wall_solids(scenario.world), *crowd.scene.furniture()]:
        if solid.solid and solid.top > 0.02 and solid.bottom < 1.9:
            assert not inside(solid.footprint(), np.array(balls)).any()
    assert gap_to(life, 4.3, 6.25, 0.22) > 0.1


@pytest.mark.parametrize(
    "start", [{"posture": "lying"}, {"posture": "sitting"}, {"pose": {"x": 4.2, "y": 0.6}}]
)
def test_whoever_is_due_to_fall_gets_to_their_feet_falls_and_gets_up(flat, start):
    crowd = Crowd(flat(fall={"probability": 1, "at": 1, "get_up_after": 1}, **start))
    activities = [crowd.lives[0].mover.activity for _ in ticks(crowd, 35)]
    order = [activity for activity, _ in groupby(activities)]
    assert order[order.index("falling") :][:4] == ["falling", "fallen", "getting_up", "standing"]


@pytest.mark.parametrize("seed", range(2))
def test_walkers_meet_a_robot_but_neither_touch_nor_block_it(seed):
    scenario = load_scenario("floorplan", ["robots.robot.tour.count=2"], seed)
    reached, closest, longest_wait = drive(Crowd(scenario), tour_goals(scenario, "robot"), 120)
    assert reached == 2
    assert 0.03 < closest < 2.5
    assert longest_wait < 10


def test_someone_in_a_doorway_makes_way(flat):
    crowd = Crowd(flat(pose={"x": 5.9, "y": 3.9, "yaw_deg": 90}))
    reached, closest, longest_wait = drive(crowd, [(6.3, 2.0)], 40)
    assert reached == 1 and closest > 0.03 and longest_wait < 8


def test_a_robot_parked_in_the_only_door_is_not_pushed(flat):
    routine = {"rooms": {"00:00": {"kitchen": 1}}}
    crowd = Crowd(flat(robot={"x": 5.9, "y": 3.9}, room="bedroom", stay=(0, 1), routine=routine))
    assert min(gap_to(crowd.lives[0], 5.9, 3.9, 0.22) for _ in ticks(crowd, 40)) > 0.05
    assert crowd.lives[0].room == "bedroom"


def test_loose_furniture_is_walked_round_where_it_stands_now(flat):
    routine = {"rooms": {"00:00": {"bathroom": 1}}}
    crowd = Crowd(flat(pose={"x": 2.4, "y": 5.1}, stay=(0, 0.1), routine=routine))
    crowd.scene.objects.observe({"pouf": Pose2(5.0, 5.1).matrix()}, 0.0)
    assert min(gap_to(crowd.lives[0], 5.0, 5.1, 0.2) for _ in ticks(crowd, 16)) > 0
    assert crowd.lives[0].room == "bathroom"


def ask(crowd):
    """What is said within three seconds of a question, and after how long."""
    crowd.hear("robot")
    return [(text, tick * DT) for tick, said in enumerate(ticks(crowd, 3), 1) for _, text in said]


def test_someone_in_earshot_answers_after_a_moment(flat):
    ((text, delay),) = ask(Crowd(flat(room="hall")))
    assert text == WELL and 1 <= delay <= 2 + DT
    assert ask(Crowd(flat(pose={"x": 4.2, "y": 1.0}))) == []
    assert ask(Crowd(flat(room="hall", answers=False))) == []


def test_a_sleeper_answers_the_second_question(flat):
    crowd = Crowd(flat(robot={"x": 6.2, "y": 2.9}, posture="lying"))
    assert ask(crowd) == []
    assert ask(crowd)[0][0] == WELL


def test_the_fallen_call_for_help_or_stay_silent(flat):
    replies = set()
    fall = {"probability": 1, "behind_furniture": 0}
    for seed in range(6):
        crowd = Crowd(flat(seed, room="kitchen", robot={"x": 4.2, "y": 5.1}, fall=fall))
        crowd.advance_to(3.0)
        replies.add(tuple(text for text, _ in ask(crowd)))
    assert replies == {(HELP,), ()}


def test_a_walker_stops_to_answer(flat):
    routine = {"rooms": {"00:00": {"bathroom": 1}}}
    crowd = Crowd(flat(pose={"x": 2.4, "y": 5.1}, stay=(0, 0.1), routine=routine))
    walker = crowd.lives[0].mover.walker
    crowd.advance_to(2.5)
    assert walker.speed > 0.5
    assert ask(crowd)[0][0] == WELL and walker.speed == 0
    crowd.advance_to(9.0)
    assert walker.speed > 0.3


def test_a_place_that_is_passed_at_speed_is_still_reached_exactly(flat):
    crowd = Crowd(flat(pose={"x": 1.5, "y": 2.9}, speed=1.5))
    mover = crowd.lives[0].mover
    for _ in range(30):
        mover.walk(1.5)
        mover.update(DT)
    goal = mover.walker.where
    for _ in Pedestrian(crowd.scene, "resident", mover, 1.5, np.random.default_rng(0)).go_to(
        goal, face=True
    ):
        mover.update(DT)
    assert mover.walker.where.xy == pytest.approx(goal.xy, abs=0.1)
    assert mover.activity == "standing"
