"""Reads an arm's joints from Gazebo."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gz.msgs.wrench_pb2 import Wrench

from tandem_core.frames import Array
from tandem_geometry.arms.installed import InstalledArm
from tandem_sim.gazebo.arm_sdf import effort_topic
from tandem_sim.gazebo.inbox import Inbox


class ArmJoints:
    """Efforts come from a sensor in each joint, as Python cannot ask a joint for its wrench."""

    def __init__(
        self, arm: InstalledArm, handles: Mapping[tuple[str, str], Any], ecm: Any, inbox: Inbox
    ) -> None:
        self._ecm, self._joints, self._wrench = ecm, [], Wrench()
        self._names = [joint.name for joint in arm.urdf.movable_joints()]
        for number, joint in enumerate(arm.urdf.movable_joints()):
            handle, newest = (
                handles[arm.name, joint.name],
                inbox.newest(effort_topic(arm, number), Wrench),
            )
            handle.enable_velocity_check(ecm, True)
            slides = joint.kind == "prismatic"
            self._joints.append(
                (handle, newest, arm.start[joint.name], slides, joint.axis.tolist())
            )

    def states(self) -> Array:
        ecm, wrench, rows = self._ecm, self._wrench, []
        for handle, newest, start, slides, (x, y, z) in self._joints:
            wrench.ParseFromString(newest[0])
            load = wrench.force if slides else wrench.torque
            effort = x * load.x + y * load.y + z * load.z
            rows.append((start + handle.position(ecm)[0], handle.velocity(ecm)[0], effort))
        return np.array(rows)

    def wrench(self, joint: str) -> Array:
        self._wrench.ParseFromString(self._joints[self._names.index(joint)][1][0])
        force, torque = self._wrench.force, self._wrench.torque
        return np.array([force.x, force.y, force.z, torque.x, torque.y, torque.z])

    def reset(self, states: Array) -> None:
        for (handle, _, start, *_), (position, velocity, _) in zip(
            self._joints, states.tolist(), strict=True
        ):
            handle.reset_position(self._ecm, [position - start])
            handle.reset_velocity(self._ecm, [velocity])
