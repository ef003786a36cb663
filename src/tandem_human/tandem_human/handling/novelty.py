"""How unlike the captured postures a posture is."""

from functools import cache

import numpy as np
from scipy.spatial import cKDTree

from tandem_core.frames import Array
from tandem_human.body import joints, skeleton
from tandem_human.body.kinematics import pose_of
from tandem_human.motion.model import MotionModel

# Metres between the joints of two postures, as a root mean square, from which they are unlike.
FAR = 0.09
_COMPARED = [skeleton.SKULL, *skeleton.ARMS[joints.RIGHT]]


def distance_from_data(model: MotionModel, postures: Array) -> Array:
    """Of head, shoulder, elbow and wrist from the nearest captured posture, on the worse side."""
    sides = (postures, joints.mirrored(postures))
    return np.asarray(np.maximum(*(_captured(model).query(_features(each))[0] for each in sides)))


@cache
def _captured(model: MotionModel) -> cKDTree:
    postures = np.concatenate([primitive.captured for primitive in model.primitives.values()])
    return cKDTree(_features(np.concatenate([postures, joints.mirrored(postures)])))


def _features(postures: Array) -> Array:
    points = pose_of(postures).joints()[:, _COMPARED] - postures[:, None, :3] * (1, 1, 0)
    return np.asarray(points.reshape(len(postures), -1) / np.sqrt(len(_COMPARED)))
