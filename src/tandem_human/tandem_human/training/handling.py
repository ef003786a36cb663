"""Learns a motion primitive from a few takes: aligned in time, augmented, then modelled."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_human import quaternions
from tandem_human.body import joints, skeleton
from tandem_human.body.kinematics import pose_of
from tandem_human.body.pose import BodyPose
from tandem_human.handling.graph import HOMEWARD, TWO_HANDED
from tandem_human.handling.hands import grip_frames
from tandem_human.handling.primitive import CANONICAL_TIMES, Primitive
from tandem_human.mocap.retarget import Clip
from tandem_human.motion.model import FRAME_TIME
from tandem_human.training.alignment import warp_to
from tandem_human.training.augmentation import reaching_elsewhere, turning_otherwise
from tandem_human.training.statistics import functional_components, gaussian_mixture
from tandem_human.training.takes import poses_at

_SAMPLES_A_GAUSSIAN = 150
_FOREARM_AND_WRIST = slice(joints.ARMS[joints.RIGHT].stop - 3, joints.ARMS[joints.RIGHT].stop)


def learn_primitive(
    name: str, clips: list[Clip], standing: Array, count: int, random: np.random.Generator
) -> Primitive:
    """From takes of the right hand or of both, and `count` movements made from them."""
    takes = [_postures(name, clip, standing) for clip in clips]
    if name in TWO_HANDED:
        takes += [joints.mirrored(take) for take in takes]
    signals = [_course(take, name) for take in takes]
    typical = int(np.argsort([len(take) for take in takes])[len(takes) // 2])
    reference = _at(signals[typical], CANONICAL_TIMES * (len(signals[typical]) - 1))
    aligned = np.array(
        [_aligned(take, warp_to(reference, s)) for take, s in zip(takes, signals, strict=True)]
    )
    if name == "screw":
        curves = turning_otherwise(aligned, count, random)
    else:
        curves = reaching_elsewhere(name, aligned, standing, count, random)
    mean, components, latents = functional_components(curves)
    mixture = gaussian_mixture(latents, max(1, len(curves) // _SAMPLES_A_GAUSSIAN), random)
    return Primitive(mean, components, *mixture, np.concatenate([take[::2] for take in takes]))


def _postures(name: str, clip: Clip, standing: Array) -> Array:
    """A frame every `FRAME_TIME`, of someone who stays in one place and faces ahead."""
    poses = poses_at(clip, np.arange(0, clip.duration + 1e-9, FRAME_TIME))
    poses = poses[::-1] if name in HOMEWARD else poses
    postures = joints.fitted_posture(poses)
    postures[:, : joints.TRUNK.start + 1] = 0
    postures[:, 2] = np.minimum(poses.root[:, 2] - poses.root[0, 2], 0) + standing[2]
    if name == "screw":
        postures[:, _FOREARM_AND_WRIST] = _hand_angles(poses, postures)
    elif not clip.has_legs:
        # With no legs to check them by, the pelvis's tilt and the arms' zero are not to be trusted.
        arms = slice(joints.ARMS[joints.LEFT].start, joints.UPPER.stop)
        changes = postures[:, arms] - postures[0, arms]
        postures = np.tile(standing, (len(postures), 1))
        postures[:, arms] += changes
    return np.clip(postures, joints.LOW, joints.HIGH)


def _hand_angles(poses: BodyPose, postures: Array) -> Array:
    """How the right hand turns against its mean, which depends on the markers."""
    fitted = pose_of(postures).turns
    _, forearm, hand = skeleton.ARMS[joints.RIGHT]
    in_chest = [
        Rotation.from_quat(quaternions.inverse(turns[:, skeleton.CHEST]))
        * Rotation.from_quat(turns[:, segment])
        for turns, segment in ((fitted, forearm), (poses.turns, hand))
    ]
    angles = np.unwrap((in_chest[0].inv() * in_chest[1]).as_euler("ZXY"), axis=0)
    signs = joints.HINGE_SIGNS[_FOREARM_AND_WRIST.start - 3 : _FOREARM_AND_WRIST.stop - 3]
    return np.asarray(signs * (angles - angles.mean(0)))


def _course(take: Array, name: str) -> Array:
    """What takes are aligned by: the share of its way that the hand has made, and its speed."""
    track = (
        take[:, _FOREARM_AND_WRIST]
        if name == "screw"
        else grip_frames(take, joints.RIGHT)[:, :3, 3]
    )
    speed = np.linalg.norm(np.gradient(track, axis=0), axis=1) + 1e-9
    return np.column_stack([np.cumsum(speed) / speed.sum(), 0.3 * speed / speed.max()])


def _aligned(take: Array, frames: Array) -> Array:
    """The take at the canonical times, and as a last channel the log of its pace."""
    steps = gaussian_filter1d(np.diff(frames), 3, mode="nearest") + 0.2 * frames[-1] / len(frames)
    frames = np.r_[0, np.cumsum(steps)] * frames[-1] / steps.sum()
    return np.column_stack(
        [_at(take, frames), np.log(np.gradient(frames * FRAME_TIME, CANONICAL_TIMES))]
    )


def _at(rows: Array, frames: Array) -> Array:
    return np.column_stack([np.interp(frames, np.arange(len(rows)), column) for column in rows.T])
