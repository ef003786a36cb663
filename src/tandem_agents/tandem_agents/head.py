"""Where to point a pan-tilt camera: over a room, or at a person."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tandem_agents.ports import Frame, Look, Sighting
from tandem_core.frames import Array, Pose2, wrap_angle
from tandem_core.scenario.robot import Camera
from tandem_geometry.urdf import Urdf

# The navigator sees low obstacles only with the head like this.
DRIVING = Look(0.0, 0.5)
_SCAN_TILT = 0.4
_STEEP_TILT = 0.95
_NEAR = 0.95  # metres; a level look misses the floor within this
_UNDERFOOT = 0.45  # metres; nobody fits nearer than this
_FAR = 5.0  # metres; people are not recognised beyond
# Looks overlap, so that nobody is cut in two, and the head gets from one to the next in a frame.
_USED_WIDTH = 0.7
_STEEP_WIDTH = 1.6  # in fields of view: looking down, the picture spans more bearings
_FEW_POINTS = 5  # less unseen floor than this (0.2 square metres) hides nobody
_UPRIGHT = 1.0  # metres; a head above this has its body under it
_HEADROOM = 0.15  # radians from the picture's middle up to such a head


@dataclass(frozen=True)
class Head:
    """A camera `height` above the floor. Angles are in radians, `period` is between frames."""

    height: float
    horizontal_fov: float
    vertical_fov: float
    period: float
    pan_limits: tuple[float, float]
    tilt_limits: tuple[float, float]
    speed: float

    @staticmethod
    def of(camera: Camera, urdf: Urdf) -> "Head":
        pan, tilt = (urdf.joints[name] for name in camera.head)
        fov = math.radians(camera.fov_deg)
        return Head(
            height=float(urdf.link_pose(camera.frame)[2, 3]),
            horizontal_fov=fov,
            vertical_fov=2 * math.atan(math.tan(fov / 2) * camera.height / camera.width),
            period=1 / camera.rate,
            pan_limits=(max(pan.lower, -math.pi), min(pan.upper, math.pi)),
            tilt_limits=(tilt.lower, tilt.upper),
            speed=max(min(pan.velocity, tilt.velocity), 0.1),
        )

    @property
    def patience(self) -> float:
        """Seconds within which the head gets anywhere and a frame from there arrives."""
        return math.tau / self.speed + 3 * self.period

    def limited(self, look: Look) -> Look:
        pan, tilt = np.clip(look.pan, *self.pan_limits), np.clip(look.tilt, *self.tilt_limits)
        return Look(float(pan), float(tilt))

    def scan(self, pose: Pose2, floor: Array, recent: Iterable[Frame] = ()) -> list[Look]:
        """The fewest looks that cover a room's `floor` points, in one sweep from the nearer end.

        Steep looks are added for floor near the robot that no `recent` frame has shown.
        """
        local = pose.inverse().apply(floor)
        ranges, bearings = np.hypot(*local.T), np.arctan2(local[:, 1], local[:, 0])
        in_range = (ranges >= _NEAR) & (ranges <= _FAR)
        level = cover(bearings[in_range], _USED_WIDTH * self.horizontal_fov)
        looks = [Look(pan, _SCAN_TILT) for pan in level]

        unseen = np.flatnonzero((ranges >= _UNDERFOOT) & (ranges < _NEAR))
        for frame in recent:
            unseen = unseen[~self.sees(frame.pose, frame.look, floor[unseen])]
        width = min(_STEEP_WIDTH * self.horizontal_fov, 2.2)
        for pan in cover(bearings[unseen], width):
            if self.sees(pose, Look(pan, _STEEP_TILT), floor[unseen]).sum() >= _FEW_POINTS:
                looks.append(Look(pan, _STEEP_TILT))

        looks = looks or [Look(float(bearings[ranges.argmin()]), _SCAN_TILT)]
        looks.sort(key=lambda look: look.pan)
        if abs(looks[-1].pan) < abs(looks[0].pan):
            looks.reverse()
        return [self.limited(look) for look in looks]

    def scan_time(self, looks: list[Look]) -> float:
        """Seconds from the driving pose through `looks` and back."""
        turns = np.abs(np.diff([0.0, *(look.pan for look in looks), 0.0])) / self.speed
        return float(np.maximum(turns, self.period).sum())

    def sees(self, pose: Pose2, look: Look, floor: Array) -> Array:
        """Which floor points (n, 2) are in the picture and in range, if nothing hides them."""
        ahead, left = (pose @ Pose2(yaw=look.pan)).inverse().apply(floor).T
        depth = ahead * math.cos(look.tilt) + self.height * math.sin(look.tilt)
        up = ahead * math.sin(look.tilt) - self.height * math.cos(look.tilt)
        across = np.abs(left) <= depth * math.tan(self.horizontal_fov / 2)
        upright = np.abs(up) <= depth * math.tan(self.vertical_fov / 2)
        return np.asarray(across & upright & (depth < _FAR))

    def toward(self, pose: Pose2, sighting: Sighting, current: Look, offset: Look) -> Look:
        """The look that frames a person, turned by `offset`."""
        ahead, left = pose.inverse().apply(sighting.xy)
        tilt = math.atan2(self.height - sighting.height, math.hypot(ahead, left))
        tilt += _HEADROOM if sighting.height > _UPRIGHT else 0.0
        pan = wrap_angle(math.atan2(left, ahead) + offset.pan)
        # Somebody right behind the robot must not make the head swing from stop to stop.
        same_side = current.pan + wrap_angle(pan - current.pan)
        if abs(same_side) < math.pi + self.horizontal_fov / 4:
            pan = same_side
        return self.limited(Look(pan, tilt + offset.tilt))


def cover(bearings: Array, width: float) -> list[float]:
    """The middles of the fewest arcs of `width` that hold all `bearings`."""
    if not len(bearings):
        return []
    ordered = np.sort(bearings)
    twice_round = np.concatenate([ordered, ordered + math.tau])
    beyond = np.searchsorted(twice_round, twice_round + width, side="right").tolist()

    def arcs_from(first: int) -> list[float]:
        middles, index, end = [], first, first + len(ordered)
        while index < end:
            following = min(beyond[index], end)
            middles.append(wrap_angle(float(twice_round[index] + twice_round[following - 1]) / 2))
            index = following
        return middles

    # Going round greedily is best from the right start, and one lies within any arc's reach.
    starts = range(min(beyond[0] + 1, len(ordered)))
    return min((arcs_from(first) for first in starts), key=lambda arcs: (len(arcs), np.ptp(arcs)))
