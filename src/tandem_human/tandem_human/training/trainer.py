"""Learns every part of the motion model and writes it."""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from tandem_core.errors import InputError
from tandem_core.frames import Array, Pose2
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.mocap.retarget import Clip
from tandem_human.motion.model import FRAME_TIME, MotionModel
from tandem_human.training.gait import fit_gait, fit_stride_law, levelled, strides_of
from tandem_human.training.segment_list import read_segments

_SWAY_MODES = 3
# Seconds. Quicker motion is a gesture, which would look like a tremor if it were repeated.
_FIDGET = 0.4
# Shares of the hips' way up or down at which clips are made to coincide.
_LANDMARKS = (0.1, 0.5, 0.9)


def train(clips_folder: Path | str, segment_list: Path | str, out: Path | str) -> MotionModel:
    """Learn from the segments that the YAML file `segment_list` names, and write `out`."""
    clips = read_segments(Path(segment_list), Path(clips_folder))
    strides = [stride for clip in clips["walk"] for stride in strides_of(clip)]
    if not strides:
        raise InputError("no walk segment holds a whole stride", segment_list)
    for movement, sign in (("sit_down", -1), ("stand_up", 1)):
        for number, clip in enumerate(clips[movement], start=1):
            if sign * (clip.poses.root[-1, 2] - clip.poses.root[0, 2]) < 0.05:
                way = "rise" if sign > 0 else "sink"
                raise InputError(f"the hips do not {way} in {movement} {number}", segment_list)
    speeds = [stride.speed for stride in strides]
    idle, sway, sway_periods = _learn_idle(clips["idle"])
    model = MotionModel(
        gait=fit_gait(strides),
        gait_speeds=np.array([min(speeds), max(speeds)]),
        stride_law=fit_stride_law(strides),
        idle=idle,
        sway=sway,
        sway_periods=sway_periods,
        sit_down=_aligned_mean(clips["sit_down"], seated=-1),
        stand_up=_aligned_mean(clips["stand_up"], seated=0),
        get_up_front=_single_take(clips["get_up_front"][0]),
        get_up_back=_single_take(clips["get_up_back"][0]),
    )
    model.save(Path(out))
    return model


def _facing_forward(poses: BodyPose) -> Array:
    """The turns with each frame's heading taken out."""
    back = quaternions.about(quaternions.Z, -poses.heading())[:, None]
    return quaternions.nearest(quaternions.multiply(back, poses.turns), quaternions.IDENTITY)


def _symmetric(turns: Array) -> Array:
    return quaternions.unit(turns + BodyPose(np.zeros(3), turns).mirrored().turns)


def _resampled(values: Array, frame_time: float, times: Array) -> Array:
    smooth = gaussian_filter1d(values, FRAME_TIME / frame_time, axis=0, mode="nearest")
    columns = smooth.reshape(len(values), -1).T
    own_times = np.arange(len(values)) * frame_time
    picked = np.column_stack([np.interp(times, own_times, column) for column in columns])
    return picked.reshape(len(times), *values.shape[1:])


def _learn_idle(clips: list[Clip]) -> tuple[Array, Array, Array]:
    """The mean pose, and the principal components of the upper body's motion about it."""
    takes = [
        _resampled(_facing_forward(c.poses), c.frame_time, np.arange(0, c.duration, FRAME_TIME))
        for c in clips
    ]
    takes = [gaussian_filter1d(take, _FIDGET / FRAME_TIME, axis=0) for take in takes]
    mean = _symmetric(np.concatenate(takes).mean(0))
    mean[: skeleton.SKULL + 1] = quaternions.IDENTITY
    moves = [(take - take.mean(0))[:, skeleton.UPPER_BODY].reshape(len(take), -1) for take in takes]
    axes = np.linalg.svd(np.concatenate(moves), full_matrices=False)[2][:_SWAY_MODES]
    sizes = np.concatenate(moves).dot(axes.T).std(0)
    rates = np.concatenate([np.diff(move, axis=0) for move in moves]).dot(axes.T).std(0)
    sway = np.zeros((_SWAY_MODES, *mean.shape))
    sway[:, skeleton.UPPER_BODY] = (sizes[:, None] * axes).reshape(_SWAY_MODES, -1, 4)
    # The period of the sine wave that has the same size and the same speed.
    return mean, sway, 2 * np.pi * FRAME_TIME * (sizes + 1e-9) / (rates + 1e-9)


def _aligned_mean(clips: list[Clip], seated: int) -> Array:
    """The mean of clips of sitting down or standing up, warped in time to common landmarks.

    `seated` is the frame in which the person sits; the root is measured from there.
    """
    marks = []
    for clip in clips:
        height = clip.poses.root[:, 2]
        progress = np.maximum.accumulate((height - height[0]) / (height[-1] - height[0]))
        inner = np.searchsorted(progress, _LANDMARKS) * clip.frame_time
        marks.append([0.0, *inner, clip.duration])
    common = np.mean(marks, axis=0)
    times = np.arange(0, common[-1], FRAME_TIME)
    roots, turns = [], []
    for clip, own in zip(clips, marks, strict=True):
        warped, seat = np.interp(times, common, own), clip.poses[seated]
        local = clip.poses.placed(Pose2(yaw=-float(seat.heading())))
        roots.append(_resampled(local.root - local.root[seated], clip.frame_time, warped))
        forward, head = _facing_forward(clip.poses), skeleton.SKULL
        # A seated subject looks ahead.
        forward[:, head] = levelled(forward[:, head], forward[[seated], head])
        turns.append(_resampled(forward, clip.frame_time, warped))
    return _rows(np.mean(roots, axis=0) * (1, 0, 1), _symmetric(np.mean(turns, axis=0)))


def _single_take(clip: Clip) -> Array:
    times = np.arange(0, clip.duration, FRAME_TIME)
    turns = quaternions.unit(_resampled(clip.poses.turns, clip.frame_time, times))
    return _rows(_resampled(clip.poses.root, clip.frame_time, times), turns)


def _rows(root: Array, turns: Array) -> Array:
    return np.column_stack([root, turns.reshape(len(root), -1)])
