"""The node that searches a home for its resident."""

import array
from collections import deque
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import py_trees
from geometry_msgs.msg import Point, PoseStamped
from nav_msgs.msg import OccupancyGrid
from rclpy.parameter import Parameter
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import String

from tandem_agents import ports
from tandem_agents.head import DRIVING, Head
from tandem_agents.mission import Mission
from tandem_agents.search_tree import search_tree
from tandem_agents.task_node import TaskNode
from tandem_agents.tree_topic import TreeTopic
from tandem_agents.tree_watch import TreeWatch
from tandem_agents.webhook import Webhook, alert_json
from tandem_core.errors import InputError
from tandem_core.frames import Pose2
from tandem_geometry.base_urdf import base_urdf
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_interfaces.msg import Alert, Finding, Sighting, Sightings, Speech
from tandem_ros import convert, qos
from tandem_ros.node import NodeSetup

T = TypeVar("T")
_HISTORY = 100  # joint states kept, to look up those of a frame that comes late
_BACKLOG = 100  # frames or sentences kept while the tree does not take them


class SearchNode(TaskNode):
    """A `Searcher` over ROS, and the tree that runs on it."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        search, camera = self.robot.search, self.robot.camera
        if search is None or camera is None or not self.scenario.world.rooms:
            raise InputError(f"robots.{setup.robot}.search needs a camera and world.rooms")
        self._joints = list(camera.head)
        # These come at every tick and are read at few, so they stay serialised until then.
        self._poses: deque[bytes] = deque(maxlen=1)
        self._joint_states: deque[bytes] = deque(maxlen=_HISTORY)
        self._maps: deque[bytes] = deque(maxlen=1)
        self._frames: deque[ports.Frame] = deque(maxlen=_BACKLOG)
        self._heard: deque[str] = deque(maxlen=_BACKLOG)
        self._from_caregiver: deque[str] = deque(maxlen=_BACKLOG)
        self._has_seen = False
        warn = self.get_logger().warning
        self._webhook = Webhook(search.webhook, warn) if search.webhook else None
        self._connect()
        head = Head.of(camera, base_urdf(self.robot))
        self._mission = Mission(self, self.scenario, self.robot, search, head)
        self._tree = self._grow_tree()
        self._watch = TreeWatch(str(setup.robot), "search", self._tree.root)
        self._tree.add_visitor(self._watch)
        self._trees = TreeTopic(self)

    def _connect(self) -> None:
        publisher, subscribe = self.create_publisher, self.create_subscription
        self._head = publisher(JointState, "head/command", qos.STREAM)
        self._finding = publisher(Finding, "finding", qos.LATCHED)
        self._alert = publisher(Alert, "alert", qos.LATCHED)
        self._speech = publisher(Speech, "/speech", qos.COMPLETE)
        self._to_caregiver = publisher(String, "caregiver/from_resident", qos.STREAM)
        subscribe(PoseStamped, "pose", _into(self._poses), qos.STREAM, raw=True)
        subscribe(JointState, "joint_states", _into(self._joint_states), qos.STREAM, raw=True)
        subscribe(OccupancyGrid, "map", _into(self._maps), qos.LATCHED, raw=True)
        subscribe(Sightings, "people_seen", self._on_frame, qos.STREAM)
        subscribe(Speech, "/speech", self._on_speech, qos.COMPLETE)
        subscribe(String, "caregiver/to_resident", self._on_caregiver, qos.STREAM)

    def _grow_tree(self) -> py_trees.trees.BehaviourTree:
        root = search_tree(self._mission)
        try:
            from py_trees_ros.trees import BehaviourTree
        except ImportError:
            return py_trees.trees.BehaviourTree(root)
        tree: py_trees.trees.BehaviourTree = BehaviourTree(root)
        # The default visitor would log the set-up of every behaviour.
        tree.setup(node=self, visitor=py_trees.visitors.VisitorBase())
        self.set_parameters([Parameter("default_snapshot_stream", value=True)])
        return tree

    def take_turn(self) -> None:
        if self._mission.done:
            return
        self._tree.tick()
        self._trees.publish([self._watch])
        if self._mission.done and not self._has_seen:
            self.get_logger().warning("the search ended without a single frame on people_seen")

    def close(self) -> None:
        if self._webhook is not None:
            self._webhook.flush()

    def pose(self) -> Pose2 | None:
        if not self._poses:
            return None
        return convert.floor_pose(deserialize_message(self._poses[-1], PoseStamped).pose)

    def map(self) -> OccupancyMap | None:
        if not self._maps:
            return None
        return convert.occupancy_map(deserialize_message(self._maps[-1], OccupancyGrid))

    def look(self) -> ports.Look:
        return self._look_at(self.now())

    def aim(self, look: ports.Look) -> None:
        header = convert.header(self.now(), "")
        position = [look.pan, look.tilt]
        self._head.publish(JointState(header=header, name=self._joints, position=position))

    def take_frames(self) -> list[ports.Frame]:
        return _drain(self._frames)

    def say(self, text: str) -> None:
        header = convert.header(self.now())
        self._speech.publish(Speech(header=header, speaker=self.setup.robot, text=text))

    def take_heard(self) -> list[str]:
        return _drain(self._heard)

    def tell_caregiver(self, text: str) -> None:
        self._to_caregiver.publish(String(data=text))

    def take_from_caregiver(self) -> list[str]:
        return _drain(self._from_caregiver)

    def announce(self, finding: ports.Finding) -> None:
        seen = finding.sighting
        message = Finding(header=convert.header(finding.time), room=finding.room)
        message.sighting = Sighting(position=_point(seen), posture=seen.posture, face=seen.face)
        message.picture = _picture(finding)
        self._finding.publish(message)

    def alert(self, reason: str, finding: ports.Finding) -> None:
        message = Alert(header=convert.header(self.now()), reason=reason, room=finding.room)
        message.position, message.posture = _point(finding.sighting), finding.sighting.posture
        message.picture = _picture(finding)
        self._alert.publish(message)
        if self._webhook is not None:
            self._webhook.post(alert_json(str(self.setup.robot), self.now(), reason, finding))

    def _on_frame(self, message: Sightings) -> None:
        pose = self.pose()
        if pose is None:
            return
        time = convert.seconds(message.header.stamp)
        sightings = tuple(_sighting(seen) for seen in message.sightings)
        jpeg = bytes(message.picture.data)
        self._frames.append(ports.Frame(time, pose, self._look_at(time), sightings, jpeg))
        self._has_seen = True
        # At once, so that the head is at its next look in time for the next frame.
        self.take_turn()

    def _on_speech(self, message: Speech) -> None:
        if message.speaker not in self.scenario.robots and message.text.strip():
            self._heard.append(message.text)

    def _on_caregiver(self, message: String) -> None:
        self._from_caregiver.append(message.data)

    def _look_at(self, time: float) -> ports.Look:
        """The head's angles at a time in the near past."""
        look = DRIVING
        for raw in reversed(self._joint_states):
            state = deserialize_message(raw, JointState)
            angles = dict(zip(state.name, state.position, strict=False))
            if all(joint in angles for joint in self._joints):
                look = ports.Look(*(angles[joint] for joint in self._joints))
                if convert.seconds(state.header.stamp) <= time + 1e-6:
                    break
        return look


def _into(queue: deque[bytes]) -> Callable[[bytes], None]:
    # rclpy asks for a callback's signature, which a built-in method cannot tell.
    return lambda raw: queue.append(raw)


def _drain(queue: deque[T]) -> list[T]:
    items = list(queue)
    queue.clear()
    return items


def _sighting(message: Sighting) -> ports.Sighting:
    at = message.position
    return ports.Sighting(np.array([at.x, at.y]), at.z, message.posture, message.face)


def _point(sighting: ports.Sighting) -> Point:
    return Point(x=float(sighting.xy[0]), y=float(sighting.xy[1]), z=float(sighting.height))


def _picture(finding: ports.Finding) -> CompressedImage:
    header = convert.header(finding.time)
    return CompressedImage(header=header, format="jpeg", data=array.array("B", finding.jpeg))
