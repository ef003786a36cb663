"""Poses on the floor and in space. Metres and radians; x forward, y left, z up (REP 103)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def wrap_angle(angle: float) -> float:
    """The same direction in [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi


@dataclass(frozen=True)
class Pose2:
    """A place and heading on the floor, and the transform from that frame to its parent."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    @property
    def xy(self) -> Array:
        return np.array([self.x, self.y])

    def __matmul__(self, child: "Pose2") -> "Pose2":
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose2(
            self.x + cos * child.x - sin * child.y,
            self.y + sin * child.x + cos * child.y,
            wrap_angle(self.yaw + child.yaw),
        )

    def inverse(self) -> "Pose2":
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose2(-cos * self.x - sin * self.y, sin * self.x - cos * self.y, -self.yaw)

    def apply(self, points: Array) -> Array:
        """Points of shape (..., 2) in this frame, expressed in the parent frame."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.asarray(np.asarray(points) @ np.array([[cos, sin], [-sin, cos]]) + self.xy)

    def matrix(self) -> Array:
        """The same pose as a 4x4 transform at floor height."""
        return transform((self.x, self.y, 0.0), yaw=self.yaw)

    @staticmethod
    def from_matrix(matrix: Array) -> "Pose2":
        """What a 4x4 transform looks like from above."""
        yaw = math.atan2(matrix[1, 0], matrix[0, 0])
        return Pose2(float(matrix[0, 3]), float(matrix[1, 3]), yaw)

    @staticmethod
    def from_row(row: Array) -> "Pose2":
        """What a pose row (x, y, z, qx, qy, qz, qw) looks like from above."""
        x, y, _, qx, qy, qz, qw = (float(value) for value in row)
        return Pose2(x, y, math.atan2(2 * (qw * qz + qx * qy), 1 - 2 * (qy * qy + qz * qz)))


def transform(
    position: tuple[float, ...] | Array, roll: float = 0.0, pitch: float = 0.0, yaw: float = 0.0
) -> Array:
    """A 4x4 transform, turned about the fixed axes x, y and z in that order, as in URDF."""
    cr, sr = math.cos(roll), math.sin(roll)
    cp, sp = math.cos(pitch), math.sin(pitch)
    cy, sy = math.cos(yaw), math.sin(yaw)
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, position[0]],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, position[1]],
            [-sp, cp * sr, cp * cr, position[2]],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def moved_by(pose: Array, points: Array) -> Array:
    """Rows of points in a pose's own frame, as they lie in the frame that it is given in."""
    return np.asarray(points @ pose[:3, :3].T + pose[:3, 3])


def pose_row_of(matrix: Array) -> Array:
    """The pose row (x, y, z, qx, qy, qz, qw) of a 4x4 transform.

    SciPy gives the same digits, but takes ten times as long for one matrix.
    """
    m = matrix.tolist()
    trace = m[0][0] + m[1][1] + m[2][2]
    # Starting from the largest component loses the fewest digits.
    sizes = (m[0][0], m[1][1], m[2][2], trace)
    if (i := sizes.index(max(sizes))) == 3:
        turn = [m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + trace]
    else:
        j, k = (i + 1) % 3, (i + 2) % 3
        turn = [0.0, 0.0, 0.0, m[k][j] - m[j][k]]
        turn[i], turn[j], turn[k] = 1 - trace + 2 * m[i][i], m[j][i] + m[i][j], m[k][i] + m[i][k]
    x, y, z, w = turn
    length = math.sqrt(x * x + y * y + z * z + w * w)
    return np.array([m[0][3], m[1][3], m[2][3], x / length, y / length, z / length, w / length])


def matrix_of(row: Array) -> Array:
    """The 4x4 transform of a pose row."""
    # Imported here, so that reading a scenario need not wait for SciPy.
    from scipy.spatial.transform import Rotation

    matrix = transform(row[:3])
    matrix[:3, :3] = Rotation.from_quat(row[3:]).as_matrix()
    return matrix
