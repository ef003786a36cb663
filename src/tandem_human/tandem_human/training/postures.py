"""Learns standing, sitting down, standing up and getting up from the floor."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from tandem_core.frames import Array, Pose2
from tandem_human import quaternions
from tandem_human.body import joints, skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.mocap.retarget import Clip
from tandem_human.motion.key_poses import as_rows
from tandem_human.motion.model import FRAME_TIME
from tandem_human.training.takes import facing_forward, levelled, poses_at, resampled

_SWAY_MODES = 3
# Seconds. Quicker motion is a gesture, which would look like a tremor if it were repeated.
_FIDGET = 0.4
# Radians of abduction at which a hanging hand clears the hip.
_ARMS_CLEAR = 0.14
# Shares of the hips' way up or down at which clips are made to coincide.
_LANDMARKS = (0.1, 0.5, 0.9)


def learn_idle(clips: list[Clip]) -> dict[str, Array]:
    """The mean angles, and the principal components of the upper body's motion about them."""
    takes = []
    for clip in clips:
        poses = poses_at(clip, np.arange(0, clip.duration, FRAME_TIME))
        turns, trunk = facing_forward(poses), slice(0, skeleton.SKULL + 1)
        turns[:, trunk] = levelled(turns[:, trunk], turns[:, trunk])
        turns[:, skeleton.PELVIS] = quaternions.IDENTITY
        postures = joints.fitted_posture(BodyPose(poses.root, turns))
        takes.append(gaussian_filter1d(postures, _FIDGET / FRAME_TIME, axis=0))
    mean = np.concatenate(takes).mean(0)
    mean = (mean + joints.mirrored(mean)) / 2
    mean[: joints.NECK.stop] = 0
    mean = np.maximum(mean, joints.by_name({"shoulder_abduction": _ARMS_CLEAR}, -np.inf))
    # With so little bend in the elbow, the markers say nothing about the arm's rotation.
    mean *= joints.by_name({"shoulder_rotation": 0.0}, 1.0)
    moves = [(take - take.mean(0))[:, joints.UPPER] for take in takes]
    axes = np.linalg.svd(np.concatenate(moves), full_matrices=False)[2][:_SWAY_MODES]
    sizes = np.concatenate(moves).dot(axes.T).std(0)
    rates = np.concatenate([np.diff(move, axis=0) for move in moves]).dot(axes.T).std(0)
    # The period of the sine wave that has the same size and the same speed.
    periods = 2 * np.pi * FRAME_TIME * (sizes + 1e-9) / (rates + 1e-9)
    return {"idle": mean[joints.UPPER], "sway": sizes[:, None] * axes, "sway_periods": periods}


def aligned_mean(clips: list[Clip], seated: int) -> Array:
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
        roots.append(resampled(local.root - local.root[seated], clip.frame_time, warped))
        forward, head = facing_forward(clip.poses), skeleton.SKULL
        # A seated subject looks ahead.
        forward[:, head] = levelled(forward[:, head], forward[[seated], head])
        turns.append(resampled(forward, clip.frame_time, warped))
    mean = BodyPose(np.mean(roots, axis=0) * (1, 0, 1), np.mean(turns, axis=0))
    return as_rows(BodyPose(mean.root, quaternions.unit(mean.turns + mean.mirrored().turns)))


def single_take(clip: Clip) -> Array:
    return as_rows(poses_at(clip, np.arange(0, clip.duration, FRAME_TIME)))
