"""The perception node: people and low obstacles from the colour and depth camera."""

import array
from collections import deque
from typing import TypeVar

import cv2
from geometry_msgs.msg import Point, PoseStamped
from sensor_msgs.msg import CompressedImage, Image, JointState, PointCloud2

from tandem_core.frames import Pose2
from tandem_geometry.base_urdf import base_urdf
from tandem_geometry.pinhole import Pinhole
from tandem_interfaces.msg import Sighting, Sightings
from tandem_perception.obstacles import obstacle_points
from tandem_perception.people import SeenPerson, find_people
from tandem_perception.picture import marked_jpeg
from tandem_perception.view import View
from tandem_ros import qos
from tandem_ros.convert import cloud_message, floor_pose, header, image_pixels, seconds
from tandem_ros.node import NodeSetup, TandemNode

Stamped = TypeVar("Stamped", JointState, PoseStamped)
# Messages kept to look up where the head and the base were when a frame was taken.
HISTORY = 200


class PerceptionNode(TandemNode):
    """Sightings are in the map frame, or in the base frame on a robot that does not localise."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        assert self.robot.camera is not None
        # The frames are small, and the renderer needs the other cores.
        cv2.setNumThreads(0)
        self._camera = self.robot.camera
        self._urdf = base_urdf(self.robot)
        self._images: dict[str, Image] = {}
        self._joints: deque[JointState] = deque(maxlen=HISTORY)
        self._poses: deque[PoseStamped] = deque(maxlen=HISTORY)
        self._cloud = self.create_publisher(PointCloud2, "camera/points", qos.STREAM)
        self._seen = self.create_publisher(Sightings, "people_seen", qos.STREAM)
        self.create_subscription(JointState, "joint_states", self._on_joints, qos.COMPLETE)
        self.create_subscription(PoseStamped, "pose", self._on_pose, qos.COMPLETE)
        for topic in ("camera/image_raw", "camera/depth/image_raw"):
            self.create_subscription(Image, topic, self._on_image, qos.NEWEST)

    def _on_joints(self, joints: JointState) -> None:
        self._joints.append(joints)

    def _on_pose(self, pose: PoseStamped) -> None:
        self._poses.append(pose)

    def _on_image(self, image: Image) -> None:
        self._images[image.encoding] = image
        color, depth = self._images.get("rgb8"), self._images.get("32FC1")
        if color is None or depth is None or color.header.stamp != depth.header.stamp:
            return
        time = seconds(image.header.stamp)
        if (joints := _nearest(self._joints, time)) is None:
            return
        angles = dict(zip(joints.name, joints.position, strict=False))
        lens_pose = self._urdf.link_pose(self._camera.frame, angles)
        view = View.of(
            Pinhole.of(self._camera), lens_pose, image_pixels(color), image_pixels(depth)
        )
        points = obstacle_points(view, self.robot.radius, self.robot.height)
        self._cloud.publish(cloud_message(points, header(time, self.frame(self._urdf.root))))
        self._publish_people(view, time)

    def _publish_people(self, view: View, time: float) -> None:
        pose = _nearest(self._poses, time)
        base = Pose2() if pose is None else floor_pose(pose.pose)
        taken = header(time, self.frame(self._urdf.root) if pose is None else "map")
        people = find_people(view)
        message = Sightings(header=taken, sightings=[_sighting(person, base) for person in people])
        if people:
            jpeg = array.array("B", marked_jpeg(view, people))
            message.picture = CompressedImage(header=taken, format="jpeg", data=jpeg)
        self._seen.publish(message)


def _nearest(history: deque[Stamped], time: float) -> Stamped | None:
    return min(history, key=lambda past: abs(seconds(past.header.stamp) - time), default=None)


def _sighting(person: SeenPerson, base: Pose2) -> Sighting:
    x, y = base.apply(person.head[:2]).tolist()
    position = Point(x=x, y=y, z=float(person.head[2]))
    return Sighting(position=position, posture=person.posture, face=person.face is not None)
