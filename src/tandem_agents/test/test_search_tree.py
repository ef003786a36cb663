"""The tree on a scripted robot, in three rooms in a row. It sees only into the room it is in."""

import math

import numpy as np
import pytest

from tandem_agents.dialogue import QUESTION
from tandem_agents.head import DRIVING, Head
from tandem_agents.mission import Mission
from tandem_agents.ports import Frame, Look, Progress, Sighting
from tandem_agents.search_tree import search_tree
from tandem_core.frames import Pose2, wrap_angle
from tandem_core.scenario import Scenario
from tandem_geometry.occupancy_map import OCCUPIED, OccupancyMap

HEAD = Head(1.18, math.radians(70), math.radians(55), 0.4, (-math.pi, math.pi), (-0.5, 1.2), 2.5)
STEP = 0.1


def person(x, y, posture, face=False):
    height = {"standing": 1.6, "sitting": 1.2, "lying": 0.7}.get(posture, 0.2)
    return Sighting(np.array([x, y], dtype=float), height, posture, face)


def scenario(time_of_day="12:00", rooms=None, **search):
    rooms = rooms or {
        name: {"outline": [(x, 0), (x + 5, 0), (x + 5, 4), (x, 4)], "viewpoints": [(x + 2.5, 2)]}
        for name, x in (("kitchen", 0), ("hall", 5), ("bedroom", 10))
    }
    drive = {"left_joint": "l", "right_joint": "r", "wheel_radius": 0.1, "wheel_separation": 0.3}
    robot = {"urdf": "unused", "radius": 0.22, "height": 1.25, "drive": drive, "search": search}
    routine = {"rooms": {"07:00": {"kitchen": 1}, "22:00": {"bedroom": 1}}}
    return Scenario(
        time_of_day=time_of_day,
        world={"rooms": rooms},
        robots={"robot": robot},
        people={"resident": {"routine": routine, "present": False}},
    )


class ScriptedRobot:
    """`resident(robot)` gives the person as they are now, or None."""

    def __init__(self, resident=lambda robot: None, answers=(), camera=True, wall_at=math.inf):
        self.resident, self.answers = resident, list(answers)
        self.camera, self.wall_at = camera, wall_at
        self.ticks, self.at, self.head, self.aimed = 0, Pose2(6.5, 2, 0), DRIVING, DRIVING
        self.goal, self.state, self.closest = None, Progress.IDLE, math.inf
        self.frames, self.heard, self.inbox, self.outbox = [], [], [], []
        self.events, self.said, self.findings, self.alerts = [], [], [], []

    def run(self, world, each_tick=lambda robot: None, seconds=400):
        body = world.robots["robot"]
        mission = Mission(self, world, body, body.search, HEAD)
        tree = search_tree(mission)
        while not mission.done and self.now() < seconds:
            self._move()
            each_tick(self)
            tree.tick_once()
        return self

    def _move(self):
        self.ticks += 1
        pan, tilt = np.clip(
            [self.aimed.pan - self.head.pan, self.aimed.tilt - self.head.tilt], -0.25, 0.25
        )
        self.head = Look(self.head.pan + pan, self.head.tilt + tilt)
        somebody = self.resident(self)
        if self.goal is not None:
            assert self.head.near(DRIVING, 0.1)
            way = self.goal - self.at.xy
            heading = Pose2(self.at.x, self.at.y, math.atan2(way[1], way[0]))
            self.at = heading @ Pose2(0.5 * STEP)
            if np.linalg.norm(way) < 0.1 or (self.at.x > self.wall_at and way[0] > 0):
                self.state = Progress.FAILED if self.at.x > self.wall_at else Progress.ARRIVED
                self.goal = None
            if somebody:
                self.closest = min(self.closest, np.linalg.norm(somebody.xy - self.at.xy))
        if self.camera and self.ticks % 4 == 0:
            seen = (somebody,) if somebody and self._in_view(somebody) else ()
            jpeg = b"face" if seen and somebody.face else b"body"
            self.frames.append(Frame(self.now(), self.at, self.head, seen, jpeg))

    def _in_view(self, somebody):
        ahead, left = self.at.inverse().apply(somebody.xy)
        in_picture = abs(wrap_angle(math.atan2(left, ahead) - self.head.pan)) < 0.6
        return in_picture and somebody.xy[0] // 5 == self.at.x // 5

    def texts(self, kind):
        return [text for _, other, text in self.events if other == kind]

    def now(self):
        return self.ticks * STEP

    def pose(self):
        return self.at

    def map(self):
        return None

    def look(self):
        return self.head

    def aim(self, look):
        self.aimed = look

    def drive_to(self, goal):
        self.goal, self.state = goal, Progress.DRIVING

    def stop(self):
        self.goal, self.state = None, Progress.IDLE

    def progress(self):
        return self.state

    def report(self, kind, text, place=None):
        self.events.append((self.now(), kind, text))

    def say(self, text):
        self.said.append((self.now(), text))
        somebody = self.resident(self)
        if self.answers and somebody and np.linalg.norm(somebody.xy - self.at.xy) < 4:
            self.heard += filter(None, [self.answers.pop(0)])

    def announce(self, finding):
        self.findings.append(finding)

    def alert(self, reason, finding):
        self.alerts.append((self.now(), reason, finding))

    def tell_caregiver(self, text):
        self.outbox.append(text)

    def take_frames(self):
        return [self.frames.pop(0) for _ in list(self.frames)]

    def take_heard(self):
        return [self.heard.pop(0) for _ in list(self.heard)]

    def take_from_caregiver(self):
        return [self.inbox.pop(0) for _ in list(self.inbox)]


def questions(robot):
    return [time for time, text in robot.said if text == QUESTION]


def test_an_empty_home_is_searched_for_all_rounds():
    robot = ScriptedRobot().run(scenario(rounds=2))
    assert sorted(robot.texts("viewpoint")) == sorted(["kitchen", "hall", "bedroom"] * 2)
    assert (robot.texts("done"), robot.findings, robot.alerts) == (["nobody"], [], [])


@pytest.mark.parametrize(
    ("time_of_day", "strategy", "first"),
    [("12:00", "mdp", "kitchen"), ("03:00", "mdp", "bedroom"), ("03:00", "nearest", "hall")],
)
def test_the_routine_leads_the_search_but_not_the_baseline(time_of_day, strategy, first):
    robot = ScriptedRobot().run(scenario(time_of_day, strategy=strategy), seconds=3)
    assert robot.texts("viewpoint") == [first]


def test_fifty_viewpoints_are_each_visited_once():
    rooms = {f"room_{x}": {"outline": [(x, 0), (x + 1, 0), (x + 1, 3), (x, 3)]} for x in range(50)}
    robot = ScriptedRobot()
    robot.drive_to = lambda goal: setattr(robot, "at", Pose2(*goal))
    robot.run(scenario(rooms=rooms, rounds=1))
    assert sorted(robot.texts("viewpoint")) == sorted(rooms)


def test_a_blind_robot_finds_nobody_and_does_not_hang():
    robot = ScriptedRobot(lambda _: person(8, 2, "fallen"), camera=False).run(scenario())
    assert (robot.texts("done"), robot.findings) == (["nobody"], [])


def test_an_unreachable_viewpoint_is_tried_in_every_round():
    robot = ScriptedRobot(wall_at=9).run(scenario(rounds=2))
    assert robot.texts("viewpoint").count("bedroom") == 2
    assert robot.texts("done") == ["nobody"]


def test_a_navigator_that_never_answers_does_not_hang_the_search():
    robot = ScriptedRobot()
    robot.drive_to = lambda goal: setattr(robot, "state", Progress.DRIVING)
    assert robot.run(scenario(rounds=1)).texts("done") == ["nobody"]


@pytest.mark.parametrize("posture", ["standing", "sitting", "lying"])
def test_somebody_who_answers_is_well(posture):
    robot = ScriptedRobot(lambda _: person(14, 3.5, posture), ["", "Yes, thanks"]).run(scenario())
    assert (robot.texts("done"), robot.alerts, len(questions(robot))) == (["well"], [], 2)
    assert (robot.findings[-1].room, robot.findings[-1].sighting.posture) == ("bedroom", posture)
    assert len({finding.time for finding in robot.findings}) == 1


def test_a_fall_seen_on_the_way_is_approached_and_alerts_whatever_the_answer():
    robot = ScriptedRobot(lambda _: person(0.5, 2, "fallen"), ["I am fine"]).run(scenario())
    [(time, reason, finding)] = robot.alerts
    assert (reason, finding.room, robot.texts("done")) == ("fall", "kitchen", ["fall"])
    assert questions(robot) == [time]
    assert 1.2 < robot.closest < 2.5


def test_silence_alerts_after_all_questions():
    world = scenario(questions=3, answer_wait=2)
    robot = ScriptedRobot(lambda _: person(8, 2, "sitting")).run(world)
    [(time, reason, _)] = robot.alerts
    assert reason == "no_answer"
    assert np.diff([*questions(robot), time]) == pytest.approx([2, 2, 2], abs=0.11)


def test_a_call_for_help_alerts():
    robot = ScriptedRobot(lambda _: person(8, 2, "sitting"), ["Help me"]).run(scenario())
    assert [reason for _, reason, _ in robot.alerts] == robot.texts("done") == ["help"]


def test_somebody_who_falls_while_being_asked_counts_as_fallen():
    def resident(robot):
        return person(8, 2, "fallen") if robot.said else person(8, 2, "standing", face=True)

    robot = ScriptedRobot(resident).run(scenario())
    assert robot.texts("done") == ["fall"]


def test_somebody_who_calls_for_help_as_they_fall_counts_as_fallen():
    def resident(robot):
        return person(8, 2, "fallen") if robot.said else person(8, 2, "standing", face=True)

    def call_once_seen_on_the_floor(robot):
        if robot.said and robot.frames and not calls:
            calls.append("Help me")
            robot.heard += calls

    calls = []
    robot = ScriptedRobot(resident).run(scenario(), call_once_seen_on_the_floor)
    assert calls and robot.texts("done") == ["fall"]


def test_frames_with_a_face_win_the_vote_and_give_the_picture():
    def resident(robot):
        with_face = robot.ticks // 4 % 2 == 0
        return person(8, 2, "sitting" if with_face else "fallen", face=with_face)

    robot = ScriptedRobot(resident, ["Fine"]).run(scenario())
    assert robot.texts("done") == ["well"]
    assert (robot.findings[-1].sighting.posture, robot.findings[-1].jpeg) == ("sitting", b"face")


def test_a_phantom_is_not_reported_and_does_not_hold_the_robot():
    def flicker(robot):
        return person(8.5, 2, "fallen") if robot.ticks % 24 == 4 else None

    haunted, quiet = ScriptedRobot(flicker).run(scenario()), ScriptedRobot().run(scenario())
    assert (haunted.texts("done"), haunted.findings) == (["nobody"], [])
    assert haunted.now() < quiet.now() + 25


def test_somebody_dismissed_once_is_still_found_from_elsewhere():
    def hidden_at_first(robot):
        return person(9, 2, "fallen") if robot.ticks == 4 or robot.now() > 20 else None

    assert ScriptedRobot(hidden_at_first).run(scenario()).texts("done") == ["fall"]


def test_a_glimpse_brings_its_room_forward():
    def glimpse(robot):
        if robot.ticks == 1:
            robot.frames.append(Frame(0.1, robot.at, DRIVING, (person(11, 2, "unknown"),)))

    robot = ScriptedRobot().run(scenario("12:00"), glimpse, seconds=4)
    assert (robot.texts("viewpoint"), robot.findings) == (["bedroom"], [])


def test_somebody_seen_through_a_door_is_not_approached_from_the_room_next_door():
    cells = np.zeros((40, 150), dtype=np.int8)
    cells[18:22, 82:94] = OCCUPIED  # a table on the line of sight

    def seen_from_afar(robot):
        if robot.ticks <= 3:
            robot.frames.append(Frame(robot.now(), robot.at, DRIVING, (person(10.6, 2, "fallen"),)))

    robot = ScriptedRobot()
    robot.map = lambda: OccupancyMap(cells, 0.1)
    robot.aim = lambda look: None
    robot.run(scenario(), seen_from_afar, seconds=0.5)
    assert robot.goal[0] > 10.4


def test_somebody_who_walks_off_is_followed_and_raises_no_alert():
    def walker(robot):
        return person(min(8.5 + 0.7 * robot.now(), 14.5), 2.8, "standing")

    def answer_once_there(robot):
        robot.answers = ["Fine"] if robot.now() > 9 else []

    robot = ScriptedRobot(walker).run(scenario(questions=2, answer_wait=2), answer_once_there)
    assert (robot.texts("done"), robot.alerts) == (["well"], [])
    assert robot.findings[-1].room == "bedroom"


def test_after_an_alert_words_pass_both_ways_until_care_time_is_up():
    def caregiver(robot):
        if robot.ticks == 1:
            robot.inbox.append("Too early")
        if robot.alerts and robot.ticks == round(robot.alerts[0][0] / STEP) + 10:
            robot.inbox.append("On my way")
        assert not (robot.alerts and robot.goal is not None)

    robot = ScriptedRobot(lambda _: person(8, 2, "fallen"), ["Help", "", "Thank you"])
    robot.run(scenario(care_time=5), caregiver)
    assert [text for _, text in robot.said][2:] == ["On my way"]
    assert robot.outbox == ["Help", "Thank you"]
    assert robot.events[-1][0] - robot.alerts[0][0] == pytest.approx(5, abs=0.11)
