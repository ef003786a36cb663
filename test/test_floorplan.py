"""Navigation in Gazebo: tours on ROS maps, and the robot's interfaces as a client meets them."""

import json
import math
import time

import numpy as np
import pytest
import rclpy
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Twist
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor

from nav2_msgs.action import NavigateToPose
from nav2_msgs.srv import SaveMap
from tandem_core.frames import Pose2
from tandem_geometry.map_file import read_map, write_map
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_interfaces.msg import WorldState
from tandem_ros import convert, qos

ONE_SHORT_LEG = "robots.robot.tour={count: 1, leg: [2, 3]}"
# Two rooms of 2 by 3 m, turned against the world's axes, with a door between y = 1.8 and 2.7.
ROOMS = Pose2(1.0, -2.0, 0.5)


def two_rooms(folder, **robot):
    """A scenario file in which the robot starts in the first room, facing its back wall."""
    cells = np.zeros((60, 82), np.int8)
    cells[:36, 40:42] = cells[54:, 40:42] = 100
    walled = np.pad(cells, 2, constant_values=100)
    write_map(OccupancyMap(walled, 0.05, ROOMS @ Pose2(-0.1, -0.1)), folder / "rooms.yaml")
    pose = written(ROOMS @ Pose2(1.0, 1.5, math.pi))
    scenario = {
        "duration": 60,
        "physics": {"step": 0.01},
        "world": {"map": "rooms.yaml"},
        "robots": {"robot": {"model": "care_robot", "camera": None, "pose": pose} | robot},
    }
    (folder / "scenario.yaml").write_text(json.dumps(scenario))
    return folder / "scenario.yaml"


def written(pose):
    return {"x": round(pose.x, 4), "y": round(pose.y, 4), "yaw_deg": math.degrees(pose.yaw)}


def tour_to(x, y):
    return {"goals": [ROOMS.apply(np.array([x, y])).tolist()]}


def assert_clean_tour(run):
    metrics = run.result["metrics"]
    assert (metrics["goals_reached"], metrics["goals_total"], metrics["collisions"]) == (1, 1, 0)
    assert metrics["localisation_max_m"] < 0.15
    assert run.status == 0


def test_the_shipped_map_is_toured_among_people(tandem):
    assert_clean_tour(tandem.run("floorplan", "robots.robot.tour={count: 1, leg: [5, 7]}", seed=1))


@pytest.mark.parametrize("name", ["depot", "ipa_apartment", "small_house", "willow_office"])
@pytest.mark.long
def test_real_maps_are_toured_among_people(tandem, shared_data, name):
    [path] = (shared_data / "maps/ros" / name).glob("*.yaml")
    assert_clean_tour(tandem.run("floorplan", f"world.map={path}", ONE_SHORT_LEG, seed=1))


@pytest.mark.long
def test_a_map_that_the_robot_saved_is_navigated_and_stays_unchanged(tandem, tmp_path):
    scenario = two_rooms(tmp_path, tour=tour_to(3, 1.5))
    mapping = tandem.run(scenario)
    assert_clean_tour(mapping)
    again = tandem.run(scenario, f"robots.robot.navigation.map={mapping.out / 'map.yaml'}")
    assert_clean_tour(again)
    for file in ("map.yaml", "map.pgm"):
        assert (again.out / file).read_bytes() == (mapping.out / file).read_bytes()


class Client:
    """A user's program beside the run."""

    def __init__(self, node, executor, run):
        self.run, self.feedback = run, []
        self.time, self.pose, self.command = 0.0, None, None
        self._executor = executor
        self._action = ActionClient(node, NavigateToPose, "/robot/navigate_to_pose")
        self._save = node.create_client(SaveMap, "/robot/save_map")
        self._drive = node.create_publisher(Twist, "/robot/cmd_vel", qos.STREAM)
        node.create_subscription(WorldState, "/world_state", self._on_state, qos.NEWEST)
        self.wait(lambda: self._action.server_is_ready() and self._save.service_is_ready())
        self.wait(lambda: self.time > 0.5)

    def _on_state(self, state):
        self.time = convert.seconds(state.header.stamp)
        row = np.reshape(state.poses, (-1, 7))[state.names.index("robot")]
        self.pose = ROOMS.inverse() @ Pose2.from_row(row)
        if self.command is not None:
            self._drive.publish(self.command)

    def wait(self, condition):
        deadline = time.monotonic() + 300
        while not condition():
            assert self.run.process.poll() is None, self.run.stderr
            assert time.monotonic() < deadline
            self._executor.spin_once(0.1)

    def sleep(self, seconds):
        until = self.time + seconds
        self.wait(lambda: self.time >= until)

    def answer(self, future):
        self.wait(future.done)
        return future.result()

    def send(self, pose, frame="map"):
        goal = NavigateToPose.Goal(pose=convert.pose_stamped(ROOMS @ pose, 0, frame))
        return self.answer(self._action.send_goal_async(goal, self.feedback.append))

    def save(self, **request):
        return self.answer(self._save.call_async(SaveMap.Request(**request))).result


@pytest.fixture(scope="module")
def client(tandem, tmp_path_factory):
    """Beside a run in which a crate, which is not on the robot's map, fills the door."""
    scenario = two_rooms(tmp_path_factory.mktemp("rooms"), navigation={"map": "world"})
    crate = {"pose": written(ROOMS @ Pose2(2.05, 2.25)), "shapes": [{"size": [0.6, 0.8, 1]}]}
    run = tandem.start_run(scenario, "duration=3600", f"world.objects.crate={json.dumps(crate)}")
    run.wait_for("the clock is running")
    context = rclpy.Context()
    rclpy.init(context=context, domain_id=run.domain)
    node = rclpy.create_node("client", context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    yield Client(node, executor, run)
    node.destroy_node()
    rclpy.shutdown(context=context)
    run.process.terminate()
    assert run.result["metrics"]["collisions"] == 0


def test_a_command_into_a_wall_is_stopped_short_of_it(client):
    client.command = Twist()
    client.command.linear.x = 0.5
    client.wait(lambda: client.pose.x < 0.4)
    client.sleep(1.5)
    client.command = None
    assert 0.23 < client.pose.x < 0.32


def test_goals_in_other_frames_or_with_no_place_are_refused(client):
    assert not client.send(Pose2(1, 1), "kitchen").accepted
    assert not client.send(Pose2(math.nan, 1)).accepted


def test_a_new_goal_takes_over_and_is_reached_with_its_heading(client):
    first = client.send(Pose2(3.5, 0.5)).get_result_async()
    second = client.send(Pose2(1.0, 0.6, 1.0)).get_result_async()
    assert client.answer(first).status == GoalStatus.STATUS_ABORTED
    assert client.answer(second).status == GoalStatus.STATUS_SUCCEEDED
    client.sleep(0.2)
    assert (client.pose.x, client.pose.y, client.pose.yaw) == pytest.approx((1, 0.6, 1), abs=0.15)
    assert 0 < client.feedback[-1].feedback.distance_remaining < 0.5


def test_cancelling_stops_the_robot(client):
    start, goal = client.pose, client.send(Pose2(3.5, 0.5))
    client.wait(lambda: math.dist(client.pose.xy, start.xy) > 0.1)
    client.answer(goal.cancel_goal_async())
    assert client.answer(goal.get_result_async()).status == GoalStatus.STATUS_CANCELED
    client.sleep(0.6)
    stopped = client.pose
    client.sleep(0.5)
    assert math.dist(client.pose.xy, stopped.xy) < 0.01


def test_a_blocked_way_ends_in_recoveries_and_an_error(client):
    answer = client.answer(client.send(Pose2(3.5, 0.5)).get_result_async())
    assert (answer.status, answer.result.error_code) == (GoalStatus.STATUS_ABORTED, 9003)
    assert client.feedback[-1].feedback.number_of_recoveries >= 3
    # The documented 40 s of trying, and the drive up to the door.
    assert client.feedback[-1].feedback.navigation_time.sec < 45


def test_the_map_is_saved_on_request(client, tmp_path):
    assert client.save(map_url=str(tmp_path / "my map"), image_format="png")
    assert read_map(tmp_path / "my map.yaml").summary()["occupied"] == 64 * 86 - 60 * 82 + 2 * 42
    assert not client.save(map_url=str(tmp_path / "no such folder" / "map"))
