"""The subscriptions that fill a node's Surroundings."""

from collections.abc import Callable

import numpy as np
from sensor_msgs.msg import PointCloud2

from gazebo_msgs.msg import ContactsState
from tandem_core.frames import Pose2
from tandem_interfaces.msg import Sighting, Sightings
from tandem_navigation.surroundings import SeenPerson, Surroundings
from tandem_ros import convert, qos
from tandem_ros.node import TandemNode


class Senses:
    """Listens to the camera's products and the bumper, where the robot has them.

    `pose_at` gives the robot's pose in the map at a time. `on_bump` is called after each contact.
    """

    def __init__(
        self,
        node: TandemNode,
        surroundings: Surroundings,
        pose_at: Callable[[float], Pose2],
        on_bump: Callable[[], None] = lambda: None,
    ) -> None:
        self._surroundings, self._pose_at, self._on_bump = surroundings, pose_at, on_bump
        if node.robot.camera is not None:
            node.create_subscription(PointCloud2, "camera/points", self._on_cloud, qos.STREAM)
            node.create_subscription(Sightings, "people_seen", self._on_people, qos.STREAM)
        if node.robot.bumper is not None:
            node.create_subscription(ContactsState, "bumper_states", self._on_contacts, qos.STREAM)

    def _on_cloud(self, message: PointCloud2) -> None:
        if len(message.data):
            time = convert.seconds(message.header.stamp)
            self._surroundings.add_cloud(time, convert.cloud_points(message), self._pose_at(time))

    def _on_people(self, message: Sightings) -> None:
        people = [
            SeenPerson(
                np.array([seen.position.x, seen.position.y]),
                upright=seen.posture == Sighting.STANDING,
                fallen=seen.posture == Sighting.FALLEN,
            )
            for seen in message.sightings
        ]
        self._surroundings.add_people(convert.seconds(message.header.stamp), people)

    def _on_contacts(self, message: ContactsState) -> None:
        places = [(at.x, at.y) for state in message.states for at in state.contact_positions]
        if places:
            time = convert.seconds(message.header.stamp)
            self._surroundings.add_bumps(time, self._pose_at(time).apply(np.array(places)))
            self._on_bump()
