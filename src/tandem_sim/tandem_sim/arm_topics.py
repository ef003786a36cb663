"""A simulated arm's topics: those that its driver would have on real hardware."""

from typing import Any

from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, String

from tandem_core.companion_files import with_meshes_renamed
from tandem_core.frames import pose_row_of
from tandem_core.signals import SUCTION
from tandem_ros import qos
from tandem_ros.arm_signals import SENSOR_TYPES, sensor_message
from tandem_ros.convert import floats, header, seconds, stamp, transform_message
from tandem_sim.arm_equipment import ArmEquipment
from tandem_sim.display import fixed_transforms, joint_transforms


class ArmTopics:
    """`ground` is the tf frame in which the arm's pose is given."""

    def __init__(self, node: Node, equipment: ArmEquipment, ground: str) -> None:
        self._ground, self._equipment, driver = ground, equipment, equipment.driver
        self._driver, self._arm, self._now = driver, driver.arm, 0.0
        name, arm = driver.name, driver.arm
        self._state = JointState(name=driver.names)
        self._joints = node.create_publisher(JointState, f"{name}/joint_states", qos.COMPLETE)
        node.create_subscription(JointState, f"{name}/joint_commands", self._on_command, qos.STREAM)
        self._sensors: dict[str, Any] = {
            sensor: node.create_publisher(SENSOR_TYPES[kind], f"{name}/{sensor}", qos.COMPLETE)
            for sensor, kind in arm.signals.sensors.items()
        }
        if SUCTION in arm.signals.events:
            node.create_subscription(Bool, f"{name}/{SUCTION}", self._on_suction, qos.STREAM)
        # RViz could not find the packages that we find around the file.
        text = with_meshes_renamed(
            arm.urdf.text, arm.spec.urdf, lambda mesh: mesh.resolve().as_uri()
        )
        node.create_publisher(String, f"{name}/robot_description", qos.LATCHED).publish(
            String(data=text)
        )

    def _on_command(self, command: JointState) -> None:
        values = command.name, command.position, command.velocity, command.effort
        self._driver.command(*values, seconds(command.header.stamp) or self._now, self._now)

    def _on_suction(self, message: Bool) -> None:
        self._equipment.switch(SUCTION, message.data)

    def publish_state(self, now: float) -> None:
        self._now, state, arm = now, self._state, self._arm
        for name, publisher in self._sensors.items():
            link = arm.spec.all_sensors[name].link if name in arm.spec.all_sensors else arm.tip
            values, kind = self._equipment.sensors[name], arm.signals.sensors[name]
            publisher.publish(sensor_message(kind, values, header(now, f"{arm.name}/{link}")))
        state.header.stamp = stamp(now)
        state.position, state.velocity, state.effort = map(floats, self._equipment.joint_states)
        self._joints.publish(state)

    def _frame(self, link: str) -> str:
        return f"{self._arm.name}/{link}"

    def static_transforms(self) -> list[TransformStamped]:
        arm = self._arm
        base = pose_row_of(arm.spec.pose.matrix())
        root = transform_message(base, 0.0, self._ground, f"{arm.name}/{arm.urdf.root}")
        return [root, *fixed_transforms(self._frame, arm.urdf)]

    def transforms(self, now: float) -> list[TransformStamped]:
        positions = dict(zip(self._driver.names, self._driver.positions.tolist(), strict=True))
        return joint_transforms(self._frame, self._arm.urdf, positions, now)
