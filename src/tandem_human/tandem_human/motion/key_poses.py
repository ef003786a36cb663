"""Tools for the movements of which there is no capture: key poses, and the floor's support."""

from collections.abc import Mapping, Sequence

import numpy as np

from tandem_core.frames import Array
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.motion.model import FRAME_TIME
from tandem_human.quaternions import X, Y, Z

# Degrees at a segment's joint: pitch, or pitch, roll and twist. Pitch leans the trunk forward and
# swings a limb back; roll lifts a limb outwards. A limb without `l_` or `r_` stands for both.
Angles = Mapping[str, float | tuple[float, float, float]]


def key_pose(angles: Angles, scale: float, jitter: Array | float = 0.0) -> BodyPose:
    """With the root at the origin. `jitter` adds degrees, shape (16, 3)."""
    table = np.zeros((len(skeleton.BONES), 3))
    for row, name in zip(table, skeleton.SEGMENTS, strict=True):
        given = angles.get(name, angles.get(name[2:], 0.0))
        row[:] = given if isinstance(given, tuple) else (given, 0, 0)
        row[1:] *= -1 if name.startswith("r_") else 1
    pitch, roll, twist = np.radians(table + jitter).T
    turns = quaternions.multiply(quaternions.about(Y, pitch), quaternions.about(X, roll))
    turns = quaternions.multiply(turns, quaternions.about(Z, twist))
    for index, parent in enumerate(skeleton.PARENTS[1:], start=1):
        turns[index] = quaternions.multiply(turns[parent], turns[index])
    return BodyPose(np.zeros(3), turns, scale)


def through(times: Sequence[float] | Array, keys: Sequence[BodyPose]) -> BodyPose:
    """Frames along a cubic spline through the keys, which starts and ends at rest."""
    series, at = BodyPose.series(list(keys)), np.asarray(times, dtype=float)
    values = as_rows(series)
    slopes = np.zeros_like(values)
    slopes[1:-1] = (values[2:] - values[:-2]) / (at[2:] - at[:-2])[:, None]
    frames = np.linspace(0, at[-1], round(at[-1] / FRAME_TIME) + 1)
    index = np.minimum(np.searchsorted(at, frames, side="right") - 1, len(at) - 2)
    span = np.diff(at)[index, None]
    share = (frames - at[index])[:, None] / span
    rows = values[index] + ease(share) * (values[index + 1] - values[index])
    rows += span * share * (1 - share) * ((1 - share) * slopes[index] - share * slopes[index + 1])
    return from_rows(rows, series.scale)


def ease(share: Array | float) -> Array:
    """From 0 to 1 with no speed at either end."""
    clipped = np.clip(share, 0, 1)
    return np.asarray(clipped * clipped * (3 - 2 * clipped))


def as_rows(poses: BodyPose) -> Array:
    return np.column_stack([poses.root, poses.turns.reshape(len(poses), -1)])


def from_rows(rows: Array, scale: float = 1.0) -> BodyPose:
    return BodyPose(rows[:, :3], quaternions.unit(rows[:, 3:].reshape(len(rows), -1, 4)), scale)


def slowed(rows: Array, factor: float) -> Array:
    frames = np.linspace(0, len(rows) - 1, round(len(rows) * factor))
    return np.column_stack([np.interp(frames, np.arange(len(rows)), column) for column in rows.T])


def supported(poses: BodyPose) -> BodyPose:
    """Each frame on the floor, and shifted so that what touches the floor does not slide."""
    poses = poses.resting_on()
    load = np.exp(-poses.undersides() / (0.02 * poses.scale))
    load = load[1:] * load[:-1]
    slides = np.diff(poses.balls(), axis=0) * (1, 1, 0)
    slide = (load[..., None] * slides).sum(1) / load.sum(1, keepdims=True)
    return poses.moved(-np.vstack([np.zeros(3), np.cumsum(slide, axis=0)]))


def settled(pose: BodyPose, pillow: float = 0.0) -> BodyPose:
    """A lying pose in which pelvis, chest, head and each limb have sunk to the level z = 0."""
    balls = [
        np.flatnonzero(index == skeleton.BALL_SEGMENTS) for index in range(len(skeleton.BONES))
    ]
    pose = pose.moved(-pose.undersides()[balls[skeleton.PELVIS]].min() * Z)
    pose = _lowered(pose, [skeleton.ABDOMEN, skeleton.CHEST], balls[skeleton.CHEST])
    pose = _lowered(pose, [skeleton.SKULL], balls[skeleton.SKULL], pillow)
    for arm, (thigh, calf, foot) in zip(skeleton.ARMS, skeleton.LEGS, strict=True):
        for segment in arm:
            pose = _lowered(pose, [segment], balls[segment][-1:])
        pose = _lowered(pose, [thigh], np.r_[balls[thigh][-1], balls[calf][0]])
        pose = _lowered(pose, [calf], np.r_[balls[calf][-1], balls[foot]])
    return pose


def _lowered(pose: BodyPose, segments: list[int], probes: Array, level: float = 0.0) -> BodyPose:
    """Tilts segments about the first one's joint until the lowest probe ball is at `level`."""
    for _ in range(2):
        centres = pose.balls()[probes]
        gaps = centres[:, 2] - pose.scale * skeleton.BALL_RADII[probes] - level
        lever = (centres[gaps.argmin()] - pose.joints()[segments[0]]) * (1, 1, 0)
        angle = np.clip(gaps.min() / np.linalg.norm(lever), -0.4, 0.4)
        tilt = quaternions.about(quaternions.unit(np.array([-lever[1], lever[0], 0])), angle)
        turns = pose.turns.copy()
        turns[segments] = quaternions.multiply(tilt, turns[segments])
        pose = BodyPose(pose.root, turns, pose.scale)
    return pose
