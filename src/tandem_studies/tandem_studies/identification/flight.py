"""What the free flight at the start of each toss shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_studies.identification.tosses import GRAVITY, Toss, differenced

CLEAR = 0.05  # widths above the floor from which the object flies
SETTLED, SHOWN = 4, 10  # samples: in which a tracker's filter settles, and that show the spin
AFTER_TOUCH = 0.32  # seconds: the first bounces, before small errors have grown large


@dataclass(frozen=True)
class Tracker:
    """How a first sample's recorded velocities are off.

    They are old by `lag` of a sample's period, and show only `spin_share` of the spin.
    """

    lag: float = 0.0
    spin_share: float = 1.0


def flight_of(poses: Array, outline: Array) -> int:
    """The number of samples before the first that is near the floor."""
    ups = Rotation.from_quat(poses[:, 3:]).as_matrix()[:, 2]
    is_near = poses[:, 2] + (ups @ outline.T).min(axis=1) < CLEAR * np.ptp(outline, axis=0).max()
    return int(np.argmax(np.append(is_near, True)))


def tracker_of(tosses: Sequence[Toss], outline: Array) -> Tracker:
    """Trackers give a smoothed difference to the sample before. Later samples show how."""
    lags, spins = [], []
    for toss in (toss for toss in tosses if toss.lag is None):
        flown, dt = min(flight_of(toss.poses, outline), SHOWN), toss.period
        if flown >= 4:
            falling = np.polyfit(dt * np.arange(4), toss.poses[:4, 2], 2)
            lags.append((toss.twist[2] - falling[1]) / (GRAVITY * dt))
            second, last = Rotation.from_quat(toss.poses[[1, flown - 1], 3:])
            spins.append((toss.twist[3:], (last * second.inv()).as_rotvec() / (dt * (flown - 2))))
    if not lags:
        return Tracker()
    given, true = np.array(spins).transpose(1, 0, 2)
    share = ((given * true).sum() + 1) / ((true * true).sum() + 1)
    return Tracker(
        round(float(np.clip(np.median(lags), 0, 1)), 3), round(float(np.clip(share, 0.8, 1.2)), 3)
    )


def first_bounces(toss: Toss, outline: Array) -> Toss:
    """From a sample at which the tracker has settled, if the flight is long enough."""
    flown = flight_of(toss.poses, outline)
    poses = toss.poses[: flown + max(round(AFTER_TOUCH / toss.period), SETTLED)]
    if flown <= SETTLED + 1 or toss.lag is not None:
        return replace(toss, poses=poses)
    return differenced(toss.name, toss.number, toss.period, poses[SETTLED - 1 :])
