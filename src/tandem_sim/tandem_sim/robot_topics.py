"""A simulated robot's topics: those that its drivers would have on real hardware."""

import array
import math
from dataclasses import replace

from geometry_msgs.msg import TransformStamped, Twist
from nav_msgs.msg import Odometry
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image, JointState, LaserScan
from std_msgs.msg import Header, String

from gazebo_msgs.msg import ContactsState
from tandem_core.frames import Array, pose_row_of, transform
from tandem_geometry.pinhole import Pinhole
from tandem_ros import qos
from tandem_ros.convert import header, image_message, pose_message, transform_message
from tandem_ros.node import TandemNode
from tandem_sim.contact_messages import contacts_message
from tandem_sim.display import fixed_transforms, joint_transforms
from tandem_sim.physics import Contact, Frame
from tandem_sim.robot_driver import RobotDriver

NEAREST_RANGE = 0.05
# An image's frame has z along the view, x to the right and y down (REP 103).
OPTICAL = transform((0, 0, 0), roll=-math.pi / 2, yaw=-math.pi / 2)


class RobotTopics:
    """Publishes one robot's sensors, and takes its commands."""

    def __init__(self, node: TandemNode, driver: RobotDriver) -> None:
        self._driver = driver
        self._spec, self._urdf = driver.body.spec, driver.body.urdf
        name = driver.name
        self._odom = node.create_publisher(Odometry, f"{name}/odom", qos.STREAM)
        self._joints = node.create_publisher(JointState, f"{name}/joint_states", qos.STREAM)
        description = node.create_publisher(String, f"{name}/robot_description", qos.LATCHED)
        description.publish(String(data=self._urdf.text))
        node.follow_commands(f"{name}/cmd_vel_safe", self._on_velocity)
        if self._spec.lidar:
            self._scan = node.create_publisher(LaserScan, f"{name}/scan", qos.STREAM)
        if self._spec.camera:
            self._images = {
                kind: node.create_publisher(Image, f"{name}/camera/{topic}", qos.NEWEST)
                for kind, topic in (("color", "image_raw"), ("depth", "depth/image_raw"))
            }
            self._info = node.create_publisher(CameraInfo, f"{name}/camera/camera_info", qos.NEWEST)
            node.create_subscription(JointState, f"{name}/head/command", self._on_aim, qos.STREAM)
        if self._spec.bumper:
            self._bumper = node.create_publisher(ContactsState, f"{name}/bumper_states", qos.STREAM)

    def _on_velocity(self, twist: Twist) -> None:
        self._driver.command(twist.linear.x, twist.angular.z, twist.linear.y)

    def _on_aim(self, command: JointState) -> None:
        camera = self._spec.camera
        assert camera is not None
        names = command.name or camera.head
        for joint, position in zip(names, command.position, strict=False):
            self._driver.aim(joint, position)

    def _frame(self, link: str) -> str:
        return self._spec.names.frame(self._driver.name, link)

    def publish_state(self, now: float) -> None:
        driver = self._driver
        odometry = Odometry(
            header=header(now, self._frame("odom")), child_frame_id=self._frame(self._urdf.root)
        )
        odometry.pose.pose = pose_message(driver.odometry)
        odometry.twist.twist.linear.x = driver.speed
        odometry.twist.twist.linear.y = driver.speed_to_the_left
        odometry.twist.twist.angular.z = driver.turn_rate
        self._odom.publish(odometry)
        positions = driver.positions
        self._joints.publish(
            JointState(
                header=header(now, ""), name=list(positions), position=list(positions.values())
            )
        )

    def publish_frame(self, frame: Frame) -> None:
        if frame.kind == "scan":
            self._scan.publish(self._scan_message(frame))
            return
        camera = self._spec.camera
        assert camera is not None
        taken = header(frame.time, self._frame(camera.optical_frame))
        self._images[frame.kind].publish(image_message(frame.data, taken))
        if frame.kind == "color":
            self._info.publish(_camera_info(Pinhole.of(camera), taken))

    def _scan_message(self, frame: Frame) -> LaserScan:
        lidar = self._spec.lidar
        assert lidar is not None
        return LaserScan(
            header=header(frame.time, self._frame(lidar.frame)),
            angle_min=-math.pi,
            angle_max=math.pi - math.tau / lidar.rays,
            angle_increment=math.tau / lidar.rays,
            scan_time=1 / lidar.rate,
            range_min=NEAREST_RANGE,
            range_max=lidar.range,
            ranges=array.array("f", frame.data.tobytes()),
        )

    def publish_bumps(self, contacts: list[Contact], pose: Array, now: float) -> None:
        """What the bumper feels, in the robot's frame. It cannot tell what it has met."""
        if self._spec.bumper is None:
            return
        bumper = f"{self._driver.name}/{self._spec.bumper.link}"
        own = [touch if touch.first == bumper else touch.reversed() for touch in contacts]
        to_base = Rotation.from_quat(pose[3:]).as_matrix()
        felt = [
            replace(
                touch,
                second="",
                positions=(touch.positions - pose[:3]) @ to_base,
                normals=touch.normals @ to_base,
                force=touch.force @ to_base,
            )
            for touch in own
            if touch.first == bumper
        ]
        if felt:
            self._bumper.publish(contacts_message(felt, header(now, self._frame(self._urdf.root))))

    def static_transforms(self) -> list[TransformStamped]:
        transforms = fixed_transforms(self._frame, self._urdf)
        camera = self._spec.camera
        # Many URDFs have that frame themselves.
        if camera and camera.optical_frame not in self._urdf.links:
            lens, optical = self._frame(camera.frame), self._frame(camera.optical_frame)
            transforms.append(transform_message(pose_row_of(OPTICAL), 0.0, lens, optical))
        return transforms

    def transforms(self, now: float) -> list[TransformStamped]:
        odom, base = self._frame("odom"), self._frame(self._urdf.root)
        return [
            transform_message(self._driver.odometry, now, odom, base),
            *joint_transforms(self._frame, self._urdf, self._driver.positions, now),
        ]


def _camera_info(lens: Pinhole, taken: Header) -> CameraInfo:
    focal, (column, row) = lens.focal, lens.center
    return CameraInfo(
        header=taken,
        width=lens.width,
        height=lens.height,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=[focal, 0.0, column, 0.0, focal, row, 0.0, 0.0, 1.0],
        r=[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        p=[focal, 0.0, column, 0.0, 0.0, focal, row, 0.0, 0.0, 0.0, 1.0, 0.0],
    )
