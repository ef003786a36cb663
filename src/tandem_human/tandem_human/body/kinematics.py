"""Forward kinematics of postures, compiled."""

import math

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.compiled import compiled, compiled_lean
from tandem_human.body import joints, skeleton
from tandem_human.body.pose import BodyPose


def pose_of(postures: Array, scale: float = 1.0) -> BodyPose:
    """The pose of one posture, or the series of an array of them."""
    turns = _turns(np.ascontiguousarray(postures).reshape(-1, joints.SIZE))
    return BodyPose(postures[..., :3] * scale, turns.reshape(*postures.shape[:-1], -1, 4), scale)


@compiled
def _turns(postures: Array) -> Array:
    turns = np.zeros((len(postures), len(skeleton.PARENTS), 4))
    for frame in range(len(postures)):
        turns[frame, 0, 3], previous = 1.0, 0
        for hinge, segment in enumerate(joints.HINGE_SEGMENTS):
            turn = turns[frame, segment]
            if segment != previous:
                for part in range(4):
                    turn[part] = turns[frame, skeleton.PARENTS[segment], part]
            previous = segment
            half = postures[frame, 3 + hinge] * joints.HINGE_SIGNS[hinge] / 2
            cos, sin = math.cos(half), math.sin(half)
            i = joints.HINGE_AXES[hinge]
            j, k = (i + 1) % 3, (i + 2) % 3
            turn[i], turn[3] = cos * turn[i] + sin * turn[3], cos * turn[3] - sin * turn[i]
            turn[j], turn[k] = cos * turn[j] + sin * turn[k], cos * turn[k] - sin * turn[j]
    return turns


@compiled_lean
def place_segments(posture: Array, frames: Array, axes: Array) -> None:
    """Fills `frames` (16, 3, 4) with each segment's rotation and origin, and `axes` (40, 3)."""
    for row in range(3):
        for column in range(3):
            frames[0, row, column] = row == column
        frames[0, row, 3] = posture[row]
    previous = 0
    for hinge, segment in enumerate(joints.HINGE_SEGMENTS):
        if segment != previous:
            parent = skeleton.PARENTS[segment]
            for row in range(3):
                frames[segment, row, 3] = frames[parent, row, 3]
                for column in range(3):
                    entry = frames[parent, row, column]
                    frames[segment, row, column] = entry
                    frames[segment, row, 3] += entry * skeleton.OFFSETS[segment, column]
        previous, sign = segment, joints.HINGE_SIGNS[hinge]
        cos, sin = math.cos(posture[3 + hinge]), sign * math.sin(posture[3 + hinge])
        i = joints.HINGE_AXES[hinge]
        j, k = (i + 1) % 3, (i + 2) % 3
        for row in range(3):
            axes[hinge, row] = sign * frames[segment, row, i]
            first, second = frames[segment, row, j], frames[segment, row, k]
            frames[segment, row, j] = cos * first + sin * second
            frames[segment, row, k] = cos * second - sin * first


@compiled
def segment_frames(postures: Array, segment: int) -> Array:
    """One segment's 4x4 transform in each of the postures (n, 43)."""
    frames, axes = np.empty((len(skeleton.PARENTS), 3, 4)), np.empty((joints.SIZE - 3, 3))
    found = np.zeros((len(postures), 4, 4))
    for index in range(len(postures)):
        place_segments(postures[index], frames, axes)
        for row in range(3):
            for column in range(4):
                found[index, row, column] = frames[segment, row, column]
        found[index, 3, 3] = 1.0
    return found
