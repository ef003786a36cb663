"""Learns walking: each pose as a function of the stride's phase and the speed."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.signal import find_peaks

from tandem_core.frames import Array, Pose2
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.mocap.retarget import Clip
from tandem_human.motion.legs import ankle_height
from tandem_human.motion.model import gait_features

_SAMPLES = 40
_FEET = [leg[2] for leg in skeleton.LEGS]
# The first frames of a capture are often garbled while the markers are being found.
_LEAD_IN = 0.1


@dataclass(frozen=True)
class Stride:
    """From one strike of the left heel to the next, in a frame that advances at even speed."""

    poses: BodyPose
    length: float
    speed: float


def strides_of(clip: Clip) -> list[Stride]:
    """Right strides count too, mirrored, so that the learned walk has no limp."""
    poses = clip.between(_LEAD_IN, clip.duration).poses
    return [
        *_left_strides(poses, clip.frame_time),
        *_left_strides(poses.mirrored(), clip.frame_time),
    ]


def fit_gait(strides: list[Stride]) -> Array:
    """The least-squares weights from `gait_features` to a gait row."""
    phases = np.arange(_SAMPLES) / _SAMPLES
    features = np.vstack([gait_features(phases, stride.speed) for stride in strides])
    rows = np.vstack([_gait_rows(stride.poses) for stride in strides])
    # Damping the speed terms keeps them small when all walks are about as fast.
    damping = np.diag(np.repeat([0.0, 1.0], features.shape[1] // 2))
    return np.linalg.solve(features.T @ features + damping, features.T @ rows)


def fit_stride_law(strides: list[Stride]) -> Array:
    speeds, lengths = np.log([(stride.speed, stride.length) for stride in strides]).T
    # Where the speeds tell too little, this leans towards the usual square root.
    spread = speeds - speeds.mean()
    exponent = (spread @ lengths + 0.01 * 0.5) / (spread @ spread + 0.01)
    return np.array([np.exp(lengths.mean() - exponent * speeds.mean()), exponent])


def levelled(turns: Array, reference: Array) -> Array:
    """Turns (frames, segments, 4) with the mean of `reference` taken as no turn at all.

    Markers sit differently on each subject, which tilts trunk, head and feet by a constant angle.
    """
    mean = quaternions.unit(quaternions.nearest(reference, quaternions.IDENTITY).mean(0))
    return quaternions.multiply(turns, quaternions.inverse(mean))


def _left_strides(poses: BodyPose, frame_time: float) -> list[Stride]:
    ankles = poses.joints()[:, _FEET]
    heading = poses.heading()
    apart = ankles[:, 0] - ankles[:, 1]
    left_ahead = apart[:, 0] * np.cos(heading) + apart[:, 1] * np.sin(heading)
    strikes = find_peaks(left_ahead, height=0.15, distance=max(1, 0.6 / frame_time))[0]
    strides = []
    for first, last in pairwise(strikes):
        start, travel = poses.root[first, :2], poses.root[last, :2] - poses.root[first, :2]
        length, duration = float(np.linalg.norm(travel)), (last - first) * frame_time
        if length < 0.3 or duration > 2.5:
            continue
        frames = np.linspace(first, last, _SAMPLES, endpoint=False).round().astype(int)
        way = Pose2(start[0], start[1], float(np.arctan2(travel[1], travel[0])))
        advance = length * (frames - first) / (last - first)
        local = poses[frames].placed(way.inverse()).moved(-advance[:, None] * quaternions.X)
        strides.append(Stride(local, length, length / duration))
    return strides


def _gait_rows(poses: BodyPose) -> Array:
    turns = quaternions.nearest(poses.turns, quaternions.IDENTITY)
    trunk = slice(0, skeleton.SKULL + 1)
    turns[:, trunk] = levelled(turns[:, trunk], turns[:, trunk])
    ankles = poses.joints()[:, _FEET]
    feet = []
    for side, foot in enumerate(_FEET):
        flat = np.arange(6, 12) + side * _SAMPLES // 2
        toes = quaternions.rotate(levelled(turns[:, foot], turns[flat, foot]), quaternions.X)
        pitch = np.arctan2(-toes[:, 2], toes[:, 0])
        floor = ankles[flat, side, 2].mean() - skeleton.ANKLE_HEIGHT
        sole = ankles[:, side, 2] - np.vectorize(ankle_height)(pitch) - floor
        feet += [ankles[:, side, 0], ankles[:, side, 1], sole, pitch]
    # Fitted skeletons never straighten the knee, which would make our body walk crouched.
    root = poses.root + (skeleton.HIP_HEIGHT - poses.root[:, 2].max()) * quaternions.Z
    return np.column_stack([root, *feet, turns.reshape(_SAMPLES, -1)])
