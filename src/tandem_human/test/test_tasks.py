"""People at work, without a simulator: what they achieve, and how they move meanwhile."""

import math

import human_checks as checks
import numpy as np
import pytest

from tandem_core.frames import transform
from tandem_core.scenario import Scenario
from tandem_core.scenario.action import Action, Verb
from tandem_core.scenario.loader import load_scenario
from tandem_human.behaviour.crowd import LEAD, Crowd
from tandem_human.body import skeleton
from tandem_human.film_strip import ALL_ACTIONS


@pytest.fixture(scope="module")
def cell():
    return checks.cluttered_cell()


@pytest.fixture(scope="module")
def showcase():
    return checks.perform(load_scenario(ALL_ACTIONS))


def doing(cell, *tasks, objects=(), **worker):
    data = checks.with_worker(cell, tasks=tasks, **worker).model_dump()
    data["world"]["objects"] |= objects
    return checks.perform(Scenario.model_validate(data))


def box(size, mass, **pose):
    return {"mass": mass, "pose": pose, "shapes": [{"size": size, "pose": {"z": size[2] / 2}}]}


def assert_sound(done):
    """No joint past its limit, no limb through anything fixed, no sliding foot and no jerk."""
    poses, objects = done.poses(), done.crowd.scene.objects
    assert checks.past_limits(poses)[0] < 0.01
    assert checks.trunk_depth(poses) < 0.005
    assert (
        checks.furniture_depth(poses, [s for n in objects.fixed for s in objects.solids(n)]) < 0.005
    )
    assert max(checks.foot_slides(poses), default=0) < 0.02
    assert poses.undersides().min() > -0.01
    hands = poses.joints()[:, list(skeleton.HANDS)]
    assert np.linalg.norm(np.diff(hands, 2, axis=0), axis=-1).max() / checks.DT**2 < 40


def moment(done, action, person="worker"):
    """The frame in which the first action that starts with these words ends."""
    frames = done.frames[person]
    return next(
        f for f in frames for p in f.progress if p.state == "done" and p.action.startswith(action)
    )


@pytest.mark.parametrize("height", [1.5, 1.75, 2.0])
@pytest.mark.parametrize("seed", range(5))
def test_a_reachable_pose_is_reached_soundly(cell, height, seed):
    side, target = checks.reachable_target(Crowd(cell).scene, height, np.random.default_rng(seed))
    done = doing(cell, {"do": "reach", "hand": side, "pose": checks.written(target)}, height=height)
    metres, degrees = checks.hand_error(done.frames["worker"][-1].pose, side, target)
    assert metres < 0.01 and degrees < 10
    done.go_on(4)
    assert done.frames["worker"][-1].activity == "standing"
    assert_sound(done)


@pytest.mark.parametrize("seed", range(8))
def test_any_path_is_held_with_planted_feet(seed):
    random = np.random.default_rng(seed)
    corners = checks.drawn_path(random)
    done = checks.walk_along(corners, random.uniform(0.4, 1.8), seed, height=random.uniform(1.5, 2))
    assert checks.off_path(done.poses(), corners) < 0.1
    assert done.poses().root[-1, :2] == pytest.approx(corners[-1], abs=0.05)
    assert_sound(done)


def gait_of(speed, seed=0, **person):
    poses = checks.walk_along([[0, 0], [6, 0], [12, 0]], speed, seed, **person).poses()
    return checks.speed_and_stride(
        poses[(poses.root[:, 0] > 2) & (poses.root[:, 0] < 10)], checks.DT
    )


def test_stride_follows_speed_height_and_style():
    speed, _, stride = gait_of(0.8, variation=0)
    assert speed == pytest.approx(0.8, rel=0.03)
    assert gait_of(1.6, variation=0)[2] > 1.25 * stride
    assert gait_of(0.8, variation=0, height=2.0)[2] > 1.08 * stride
    assert gait_of(0.8, variation=0, gait="elderly")[2] < 0.82 * stride


def test_seeds_vary_pace_style_and_path_unless_told_not_to(cell):
    def walks(variation):
        task = {"do": "walk_to", "at": [3.0, 1.0, 0]}
        start = {"tasks": [task], "pose": {"x": 1.2, "y": 2.9}, "variation": variation}
        return [
            checks.perform(checks.with_worker(cell, seed, **start)).poses() for seed in range(4)
        ]

    varied, alike = walks(1), walks(0)
    assert len({len(poses) for poses in varied}) > 1
    assert np.ptp([checks.off_path(poses, [[1.2, 2.9], [3, 1]]) for poses in varied]) > 0.03
    assert np.ptp([gait_of(1.2, seed)[2] for seed in range(4)]) > 0.03
    assert all(np.array_equal(poses.root, alike[0].root) for poses in alike)


def test_every_action_is_done(showcase):
    assert {end.state for end in showcase.ends} == {"done"}
    assert {end.action.split()[0] for end in showcase.ends} == {
        v.split("_")[0] for v in Verb.__args__
    }
    assert showcase.crowd.scene.objects.pose("part") == pytest.approx(
        transform((2.8, -2.9, 0.99)), abs=0.002
    )


def test_a_look_turns_the_face_to_the_point(showcase):
    head = moment(showcase, "look at").pose.rows()[skeleton.SKULL]
    towards = checks.Rotation.from_quat(head[3:]).inv().apply((-0.5, 2.9, 2.3) - head[:3]) - (
        0.1,
        0,
        0.13,
    )
    assert math.degrees(math.acos(towards[0] / np.linalg.norm(towards))) < 5


def test_a_heavy_box_is_carried_between_both_palms(showcase):
    frames = [f for f in showcase.frames["worker"] if f.held and f.held[0].name == "box"]
    assert {frame.held[0].hand for frame in frames} == {"both"}
    for frame in frames[::5]:
        to_box = np.linalg.inv(frame.held[0].pose(frame.pose.rows()))
        left, right = (
            (to_box @ checks.grip_frame(frame.pose, s))[:3, 3] for s in ("left", "right")
        )
        assert (left + right)[:2] @ (left - right)[:2] == pytest.approx(0, abs=0.01)
        assert min(abs(np.linalg.norm(left - right) - width) for width in (0.3, 0.34)) < 0.015


def test_a_thing_that_is_handed_over_does_not_jump(showcase):
    places = [
        next(
            (
                held.pose(f.pose.rows())[:3, 3]
                for f in both
                for held in f.held
                if held.name == "part"
            ),
            None,
        )
        for both in zip(*showcase.frames.values(), strict=True)
    ]
    places = np.array([place for place in places if place is not None])
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).max() < 0.08
    assert [held.name for held in moment(showcase, "take", "mate").held] == ["part"]


def test_overhead_the_bit_stays_on_the_screw_while_the_forearm_turns(showcase):
    end = [frame.time for frame in showcase.frames["worker"]].index(
        moment(showcase, "fasten beam").time
    )
    frames = showcase.frames["worker"][end - 60 : end]
    tools = np.array([frame.held[0].pose(frame.pose.rows()) for frame in frames])
    assert np.abs(tools @ (0.175, 0, 0.016, 1) - (0.5, -3.5, 1.998, 1)).max() < 0.01
    assert tools[:, 2, 0].min() > math.cos(math.radians(10))
    assert np.ptp(np.unwrap(np.arctan2(tools[:, 1, 1], tools[:, 0, 1]))) > 0.3


def test_somebody_with_nothing_to_do_takes_what_is_held_out(cell):
    data = checks.with_worker(
        cell, tasks=[{"do": "pick", "object": "driver"}, {"do": "give", "target": "mate"}]
    ).model_dump()
    data["people"]["mate"] = {"pose": {"x": 1.6, "y": 1.8}, "tasks": []}
    done = checks.perform(Scenario.model_validate(data))
    assert done.crowd.scene.objects.holders == {"driver": "mate"}


@pytest.mark.parametrize(("height", "shelf"), [(1.5, 1.55), (1.55, 1.0), (1.82, 0.59), (2.0, 0.2)])
def test_the_workbench_is_worked_soundly_by_any_body(height, shelf):
    done = checks.perform(
        load_scenario("workbench", [f"worker.height={height}", f"shelf.height={shelf}"])
    )
    assert [end.state for end in done.ends] == ["done"] * 12
    assert_sound(done)


@pytest.mark.parametrize(
    ("size", "mass", "start"),
    [
        ((0.05, 0.03, 0.02), 0.05, {"x": 2.0, "y": 2.4}),
        ((0.3, 0.21, 0.04), 2, {"x": 0.6, "y": 0.7, "z": 0.75, "yaw_deg": 30}),
        ((0.04, 0.04, 0.18), 0.1, {"x": 0.5, "y": 2.6, "z": 0.35}),
        ((0.4, 0.3, 0.3), 15, {"x": 2.0, "y": 2.4, "yaw_deg": 70}),
    ],
)
def test_things_without_marks_are_picked_and_put_on_the_floor(cell, size, mass, start):
    tasks = {"do": "pick", "object": "it"}, {"do": "place", "at": [2.9, 1.6, 0]}, {"do": "idle"}
    done = doing(cell, *tasks, objects={"it": box(size, mass, **start)})
    assert [end.state for end in done.ends] == ["done"] * 3
    assert done.crowd.scene.objects.pose("it")[:3, 3] == pytest.approx((2.9, 1.6, 0), abs=0.005)
    assert_sound(done)


def test_what_is_too_high_is_stretched_for_and_missed_by_what_is_said(cell):
    point = (2.0, 2.0, 2.0)
    assert doing(cell, {"do": "reach", "at": point}, height=1.8).ends[0].state == "done"
    done = doing(cell, {"do": "reach", "at": point, "hand": "right"}, height=1.55)
    (end,), frame = done.ends, done.frames["worker"][-1]
    assert (end.state, end.reason) == ("failed", "it is too high")
    assert 0.1 < end.missed < 0.2
    assert math.dist(checks.grip_frame(frame.pose, "right")[:3, 3], point) == pytest.approx(
        end.missed, abs=0.015
    )


@pytest.mark.parametrize(
    ("task", "reason", "missed"),
    [
        ({"do": "reach", "at": (0.5, 2.6, 0.2)}, "crate is in the way", (0.1, 0.3)),
        ({"do": "reach", "at": (2, 2, 90)}, "it is too high", (87.8, 88)),
        ({"do": "reach", "at": (9, 2, 1)}, "there is no place to stand", (3.5, 5)),
        ({"do": "walk_to", "at": (0.6, 0.7, 0)}, "there is no room to stand there", (0.6, 0.9)),
        ({"do": "place", "target": "table"}, "worker is not holding anything", None),
        ({"do": "pick", "object": "anvil"}, "anvil weighs 80 kg", None),
    ],
)
def test_a_failure_says_why_and_ends_the_task(cell, task, reason, missed):
    anvil = box((0.3, 0.2, 0.2), 80, x=3, y=2.8)
    (end,) = doing(cell, task, {"do": "idle"}, objects={"anvil": anvil}).ends
    assert (end.state, end.ends_task) == ("failed", True) and end.reason.startswith(reason)
    assert math.isnan(end.missed) if missed is None else missed[0] < end.missed < missed[1]


def test_nobody_fastens_what_they_are_holding(cell):
    done = doing(cell, {"do": "pick", "object": "part_1"}, {"do": "fasten", "target": "part_1"})
    assert done.ends[-1].reason == "worker holds part_1"


def test_only_postures_unlike_the_captured_ones_are_flagged(cell):
    def flagged(**pose):
        done = doing(cell, {"do": "reach", "hand": "right", "pose": {"x": 2, "y": 2, **pose}})
        return done.frames["worker"][-1].far_from_data

    assert not flagged(z=1.15)
    assert flagged(z=0.5, pitch_deg=-80)


@pytest.mark.parametrize("after", [1.0, 4.4, 5.0, 5.7, 6.5, 12.0, 13.0])
def test_a_new_task_takes_over_smoothly_at_any_moment(cell, after):
    done = checks.Performance(Crowd(cell))
    done.go_on(after)
    assert done.crowd.lives[0].assign([Action(do="walk_to", at=(2.0, 1.5, 0))]) == 1
    done.until_ended(2)
    assert [(e.task, e.state) for e in done.ends if e.ends_task] == [(0, "cancelled"), (1, "done")]
    assert_sound(done)


def test_the_queue_is_filled_ahead_and_completion_is_reported_once_it_is_played(cell):
    crowd = Crowd(checks.with_worker(cell, tasks=[{"do": "idle", "seconds": 1}]))
    ended = []
    for time in np.arange(1, 60) / 30:
        (frame,) = crowd.play(time)
        assert frame.time == pytest.approx(time)
        assert len(crowd.lives[0].queue) >= LEAD / checks.DT
        ended += [time for progress in frame.progress if progress.ends_task]
    assert ended == [pytest.approx(1.05, abs=0.05)] and frame.activity == "standing"


def test_a_resident_is_got_out_of_bed_by_a_task_and_then_lives_on():
    settings = ("posture=lying", "room=bedroom", "fall.probability=0", "stay=[1, 2]")
    done = checks.Performance(
        Crowd(load_scenario("apartment", [f"people.resident.{s}" for s in settings]))
    )
    done.crowd.lives[0].assign([Action(do="walk_to", target="kitchen")])
    assert done.until_ended().frames["resident"][-1].room == "kitchen"
    there = done.frames["resident"][-1].pose.root
    done.go_on(12)
    assert math.dist(done.frames["resident"][-1].pose.root, there) > 0.3


def test_somebody_who_cannot_get_up_refuses_a_task():
    done = checks.Performance(
        Crowd(load_scenario("apartment", ["people.resident.fall.probability=1"]))
    )
    done.go_on(3)
    done.crowd.lives[0].assign([Action(do="stand")])
    assert done.until_ended().ends[0].reason == "resident has fallen and cannot get up"


def test_a_worker_walks_round_people_and_robots(cell):
    data = load_scenario(
        "workbench", ["robots.cart={model: care_robot, pose: {x: 2.2, y: 1.2}}"]
    ).model_dump()
    data["people"]["mate"] = {"pose": {"x": 2.2, "y": 2.4}, "tasks": []}
    data["people"]["worker"] |= {
        "pose": {"x": 0.5, "y": 1.9},
        "tasks": [{"do": "pick", "object": "driver"}],
    }
    done = checks.perform(Scenario.model_validate(data))
    assert done.ends[0].state == "done"
    for other in ((2.2, 1.2), (2.2, 2.4)):
        assert np.linalg.norm(done.poses().balls()[..., :2] - other, axis=-1).min() > 0.3
