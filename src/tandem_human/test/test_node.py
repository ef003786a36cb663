"""The people node over real topics, with the test in the simulator's place."""

from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
import rclpy
from scipy.spatial.transform import Rotation
from visualization_msgs.msg import MarkerArray

from tandem_bringup.executor import OrderedExecutor
from tandem_bringup.hosting import NO_LOG_FILES, destroy
from tandem_bringup.isolation import Domain
from tandem_core.scenario.loader import load_scenario
from tandem_human.body.skeleton import INDEX
from tandem_human.node import PeopleNode
from tandem_interfaces.msg import People, Speech, WorldState
from tandem_ros import qos
from tandem_ros.convert import seconds
from tandem_ros.node import NodeSetup
from tf2_msgs.msg import TFMessage

TOPICS = {"/people": People, "/speech": Speech, "/tf": TFMessage, "/people/markers": MarkerArray}


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    """What is published in 2.4 s, after the robot has spoken to a resident on the hall's bench."""
    settings = ("room=hall", "posture=sitting", "fall.probability=0")
    scenario = load_scenario("apartment", [f"people.resident.{setting}" for setting in settings])
    domain, messages = Domain(None), defaultdict(list)
    rclpy.init(args=list(NO_LOG_FILES), domain_id=domain.id)
    people = PeopleNode(NodeSetup(scenario, "people", tmp_path_factory.mktemp("out"), True))
    world = rclpy.create_node("world")
    for topic, kind in TOPICS.items():
        world.create_subscription(kind, topic, messages[topic].append, qos.COMPLETE)
    states = world.create_publisher(WorldState, "/world_state", qos.COMPLETE)
    speech = world.create_publisher(Speech, "/speech", qos.COMPLETE)
    executor = OrderedExecutor([people, world])
    speech.publish(Speech(speaker="robot", text="Are you well?"))
    for tick in range(120):
        robot = {"poses": [4.3, 6.25, 0.0, 0.0, 0.0, 0.0, 1.0], "robot_twists": [0.0] * 6}
        states.publish(WorldState(tick=tick, names=["robot"], **robot))
        executor.drain()
    yield messages
    destroy(people)
    destroy(world)
    rclpy.shutdown()
    domain.release()


def test_targets_come_at_25_hz_and_one_period_ahead(heard):
    stamps = [seconds(message.header.stamp) for message in heard["/people"]]
    assert stamps == pytest.approx(0.04 * np.arange(1, 61))
    (person,) = heard["/people"][-1].people
    assert (person.name, person.activity, person.room) == ("resident", "sitting", "hall")


def test_the_resident_answers(heard):
    _, reply = heard["/speech"]
    assert (reply.speaker, reply.text) == ("resident", "I am fine, thank you.")


@pytest.mark.parametrize(
    ("link", "segment"), [("head", "skull"), ("l_wrist", "l_hand"), ("r_ankle", "r_hindfoot")]
)
def test_the_tf_tree_leads_to_the_segments(heard, link, segment):
    assert len(heard["/tf"]) == 24
    frames = {frame.child_frame_id: frame for frame in heard["/tf"][-1].transforms}
    name, point = f"{link}_resident", np.zeros(3)
    while name != "map":
        step, turn = frames[name].transform.translation, frames[name].transform.rotation
        point = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).apply(point)
        point, name = np.add(point, (step.x, step.y, step.z)), frames[name].header.frame_id
    rows = np.reshape(heard["/people"][-1].people[0].segment_poses, (-1, 7))
    assert point == pytest.approx(rows[INDEX[segment], :3])


def test_markers_point_to_the_meshes(heard):
    markers = heard["/people/markers"][-1].markers
    assert len({marker.id for marker in markers}) == 22
    for marker in markers:
        assert Path(unquote(marker.mesh_resource.removeprefix("file://"))).is_file()
