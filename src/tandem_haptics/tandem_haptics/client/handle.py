"""The pose that sticks and keys steer, in the device's frame."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from tandem_haptics.protocol import Quaternion, Vector

# In metres along each axis: well inside what the protocol accepts, if a stick is left pushed.
REACH = 10.0


class Handle:
    def __init__(self) -> None:
        self._position = np.zeros(3)
        self._rotation = Rotation.identity()

    def move(self, motion: ArrayLike) -> None:
        """Shift along x, y and z in metres, then turn about the same fixed axes in radians."""
        shift, turn = np.asarray(motion, float).reshape(2, 3)
        self._position = np.clip(self._position + shift, -REACH, REACH)
        if math.hypot(*turn):
            self._rotation = Rotation.from_rotvec(turn) * self._rotation

    @property
    def position(self) -> Vector:
        x, y, z = self._position.tolist()
        return x, y, z

    @property
    def orientation(self) -> Quaternion:
        x, y, z, w = self._rotation.as_quat().tolist()
        return x, y, z, w
