"""The joints, sensors and actions of robots, arms and people."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from nav_msgs.msg import Odometry
from pyoxigraph import Literal, Triple
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo, JointState, LaserScan

from gazebo_msgs.msg import ContactsState
from tandem_geometry.arms.assembly import assembled_urdf
from tandem_geometry.base_urdf import base_urdf
from tandem_rdf.vocabulary import ROS, TD
from tandem_ros import qos
from tandem_ros.goals import Goals, abilities_of
from tandem_ros.node import TandemNode
from tandem_ros.rdf_messages import to_rdf
from tandem_web.resources import Resource, Site
from tandem_web.world.actions import Action
from tandem_web.world.entities import component
from tandem_web.world.poses import DIGITS

Decode = Callable[[], Any]


class Newest:
    """A topic's newest message, which stays serialised until somebody reads it."""

    def __init__(self, node: TandemNode, site: Site, kind: Any, topic: str) -> None:
        self.listeners: list[Callable[[Decode], None]] = []
        self._kind = kind
        self._data = self._seen = b""
        node.create_subscription(kind, topic, self._take, qos.STREAM, raw=True)
        site.sources.append(self._refresh)

    def _take(self, data: bytes) -> None:
        self._data = data

    def _refresh(self) -> None:
        if (data := self._data) is not self._seen:
            self._seen = data
            for listener in self.listeners:
                listener(partial(deserialize_message, data, self._kind))


class Equipment:
    """Fits out entities. A robot in the world and in its own view share their subscriptions."""

    def __init__(self, node: TandemNode, site: Site) -> None:
        self._node, self._site = node, site
        self._topics: dict[str, Newest] = {}
        self.goals = Goals(node)

    def listen(self, kind: Any, topic: str, listener: Callable[[Decode], None]) -> None:
        if topic not in self._topics:
            self._topics[topic] = Newest(self._node, self._site, kind, topic)
        self._topics[topic].listeners.append(listener)

    def fit(self, entity: Resource, body: str) -> None:
        scenario = self._node.scenario
        for name, ability in abilities_of(scenario, body).items():
            Action(component(entity, "actions"), name, ability, self.goals)
        if body not in scenario.people:
            self._add_joints(entity, body)
        if (robot := scenario.robots.get(body)) is not None:
            sensors = (
                ("odometry", Odometry, "odom", True),
                ("lidar", LaserScan, "scan", robot.lidar),
                ("camera", CameraInfo, "camera/camera_info", robot.camera),
                ("bumper", ContactsState, "bumper_states", robot.bumper),
            )
            for name, kind, topic, present in sensors:
                if present:
                    self._add_sensor(component(entity, "sensors"), name, kind, f"/{body}/{topic}")

    def _add_sensor(self, sensors: Resource, name: str, kind: Any, topic: str) -> None:
        sensor = Resource(sensors, name, TD.Attribute, TD.Sensor).says([(TD.rosTopic, topic)])
        source = sensor.state

        def renew(decode: Decode) -> None:
            sensor.set_state(lambda: source + to_rdf(decode(), sensor.iri))

        self.listen(kind, topic, renew)

    def _add_joints(self, entity: Resource, body: str) -> None:
        scenario = self._node.scenario
        arm = scenario.arms.get(body)
        urdf = assembled_urdf(arm) if arm else base_urdf(scenario.robots[body])
        joints, parent = {}, component(entity, "joints")
        for joint in urdf.movable_joints():
            name = quote(joint.name, safe="").replace(".", "%2E")
            joints[joint.name] = Resource(parent, name, TD.Attribute, TD.Joint)
            joints[joint.name].label = joint.name

        def renew(decode: Decode) -> None:
            state = decode()
            columns = {key: getattr(state, key) for key in ("position", "velocity", "effort")}
            for index, name in enumerate(state.name):
                if (joint := joints.get(name)) is not None:
                    joint.set_state([
                        Triple(joint.iri, ROS[key], Literal(round(values[index], DIGITS) + 0.0))
                        for key, values in columns.items()
                        if index < len(values)
                    ])  # fmt: skip

        self.listen(JointState, f"/{body}/joint_states", renew)
