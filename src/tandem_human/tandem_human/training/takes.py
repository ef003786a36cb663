"""What all learning does to a captured take: resampling it, and taking out the markers' tilt."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from tandem_core.frames import Array
from tandem_human import quaternions
from tandem_human.body.pose import BodyPose
from tandem_human.mocap.retarget import Clip
from tandem_human.motion.model import FRAME_TIME


def resampled(values: Array, frame_time: float, times: Array, blur: float = 1.0) -> Array:
    """At these seconds, smoothed over `blur` of our own frames."""
    smooth = gaussian_filter1d(values, blur * FRAME_TIME / frame_time, axis=0, mode="nearest")
    columns = smooth.reshape(len(values), -1).T
    own_times = np.arange(len(values)) * frame_time
    picked = np.column_stack([np.interp(times, own_times, column) for column in columns])
    return picked.reshape(len(times), *values.shape[1:])


def poses_at(clip: Clip, times: Array, blur: float = 1.0) -> BodyPose:
    turns = resampled(clip.poses.turns, clip.frame_time, times, blur)
    return BodyPose(
        resampled(clip.poses.root, clip.frame_time, times, blur), quaternions.unit(turns)
    )


def facing_forward(poses: BodyPose) -> Array:
    """The turns with each frame's heading taken out."""
    back = quaternions.about(quaternions.Z, -poses.heading())[:, None]
    return quaternions.nearest(quaternions.multiply(back, poses.turns), quaternions.IDENTITY)


def levelled(turns: Array, reference: Array) -> Array:
    """Turns (frames, segments, 4) with the mean of `reference` taken as no turn at all.

    Markers sit differently on each subject, which tilts trunk, head and feet by a constant angle.
    """
    mean = quaternions.unit(quaternions.nearest(reference, quaternions.IDENTITY).mean(0))
    return quaternions.multiply(turns, quaternions.inverse(mean))
