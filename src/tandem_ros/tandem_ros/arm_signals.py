"""The messages of an arm's sensors."""

from typing import Any

import numpy as np
from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from sensor_msgs.msg import Imu
from std_msgs.msg import Bool, Header

from tandem_core.frames import Array

SENSOR_TYPES = {"force_torque": WrenchStamped, "imu": Imu, "switch": Bool}


def sensor_message(kind: str, values: Array, header: Header) -> Any:
    if kind == "switch":
        return Bool(data=bool(values[0]))
    linear, angular = (Vector3(x=x, y=y, z=z) for x, y, z in values.reshape(2, 3).tolist())
    if kind == "force_torque":
        return WrenchStamped(header=header, wrench=Wrench(force=linear, torque=angular))
    message = Imu(header=header, linear_acceleration=linear, angular_velocity=angular)
    message.orientation_covariance[0] = -1.0  # It has no orientation.
    return message


def sensor_values(kind: str, message: Any) -> Array:
    if kind == "switch":
        return np.array([float(message.data)])
    if kind == "force_torque":
        both = message.wrench.force, message.wrench.torque
    else:
        both = message.linear_acceleration, message.angular_velocity
    return np.array([value for it in both for value in (it.x, it.y, it.z)])
