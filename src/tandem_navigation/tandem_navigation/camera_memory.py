"""What the depth camera saw above and below the lidar's plane, kept while it is out of view."""

import math
from collections import deque

import cv2
import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_navigation.obstacles import LIMB_MARGIN, THING_MARGIN, Obstacles, nearest_point
from tandem_navigation.scan import Scan

CELL = 0.05  # metres, as in the camera's cloud
RANGE = 2.5  # metres; farther points are placed too coarsely to be kept
FLOOR = 0.018  # metres of height up to which the robot drives over a thing
LOW = 0.4  # metres of height below which a thing may be somebody on the floor
SEEN_BY_LIDAR = 0.06  # metres from a return within which a point tells nothing new
FOOTING = 0.5  # metres from a point to the return that is taken for its leg or base
FOOTING_RANGE = 2.0  # metres within which the lidar cannot miss a chair's leg for long
FOOTING_GONE = 3  # scans
ARM_REACH = 0.95  # metres from the head
BODY_LENGTH = 1.9  # metres
STALE = 90.0  # seconds after which a point is forgotten, unless the robot is still beside it
BESIDE = 1.5  # metres

_POINT = np.dtype(
    [
        ("place", float, 2),
        ("height", float),
        ("time", float),
        ("margin", float),
        ("footing", float, 2),
        ("gone", int),
    ]
)


class CameraMemory:
    """Obstacle points in a fixed frame.

    A point is forgotten when the camera sees its place again, or when the lidar sees that what
    it stood on has left: somebody walked on, or a chair was moved.
    """

    def __init__(self) -> None:
        self._points = np.empty(0, _POINT)
        self._views: deque[tuple[Array, Pose2]] = deque(maxlen=8)
        self._suspected_head = np.full(2, math.inf)

    def obstacles(self) -> Obstacles:
        return Obstacles(self._points["place"].copy(), self._points["margin"].copy())

    def add(self, time: float, cloud: Array, pose: Pose2, returns: Array) -> None:
        """Take in a cloud (n, 3) in the frame of `pose`. `returns` are the lidar's, fixed frame."""
        cloud = cloud[np.hypot(cloud[:, 0], cloud[:, 1]) < RANGE].astype(float)
        self._views.append((cloud, pose))
        raised = cloud[cloud[:, 2] > FLOOR]
        local = pose.inverse().apply(self._points["place"])
        stale = (self._points["time"] < time - STALE) & (np.hypot(*local.T) > BESIDE)
        kept = self._points[~stale & ~_seen_again(local, cloud, raised)]

        new = np.zeros(len(raised), _POINT)
        new["place"], new["height"], new["time"] = pose.apply(raised[:, :2]), raised[:, 2], time
        new["margin"] = np.where(raised[:, 2] < LOW, LIMB_MARGIN, THING_MARGIN)
        gaps, indices = nearest_point(new["place"].copy(), returns)
        new["footing"] = np.nan
        new["footing"][gaps < FOOTING] = returns[indices[gaps < FOOTING]]
        # Something low right behind a return, such as a shelf's board, reaches no further out.
        new["margin"] = np.minimum(new["margin"], THING_MARGIN + 2 * (gaps - SEEN_BY_LIDAR))
        self._points = np.concatenate([kept, new[gaps > SEEN_BY_LIDAR]])

    def check_footings(self, scan: Scan, pose: Pose2, returns: Array) -> None:
        """Forget the points whose footing this scan, like the last few, sees through."""
        if not len(self._points):
            return
        footings = self._points["footing"]
        near = np.flatnonzero(np.hypot(*(footings - pose.xy).T) < FOOTING_RANGE)
        empty = near[scan.sees_past(footings[near], pose, 0.1)]
        if not len(empty):
            self._points["gone"] = 0
            return
        empty = empty[nearest_point(self._points["footing"][empty], returns)[0] > 0.15]
        gone = self._points["gone"][empty] + 1
        self._points["gone"] = 0
        self._points["gone"][empty] = gone
        if (gone >= FOOTING_GONE).any():
            self._points = self._points[self._points["gone"] < FOOTING_GONE]

    def forget_upright_person(self, time: float, place: Array) -> None:
        """Drop one frame's points on the body of somebody who may walk off unseen."""
        near = np.hypot(*(self._points["place"] - place).T) < FOOTING
        body = near & (self._points["time"] == time) & (self._points["height"] > LOW)
        self._points = self._points[~body]

    def spare_fallen_person(self, head: Array) -> None:
        """Give the full margin to all that may belong to a body on the floor."""
        near = np.hypot(*(self._points["place"] - head).T) < BODY_LENGTH
        self._points["margin"][near & (self._points["height"] < LOW)] = LIMB_MARGIN

    def suspect_limbs(self, time: float, head: Array, pose: Pose2, radius: float) -> None:
        """Take the floor beside the robot and within reach of a fallen person for their arms,
        as far as the camera has not just seen it.
        """
        if math.dist(head, self._suspected_head) < ARM_REACH / 2:
            return
        self._suspected_head = head
        steps = np.arange(-ARM_REACH, ARM_REACH, 2 * CELL)
        offsets = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        places = head + offsets[np.hypot(*offsets.T) < ARM_REACH]
        apart = np.hypot(*(places - pose.xy).T)
        places = places[(apart > radius + CELL) & (apart < BESIDE)]
        for cloud, taken_at in self._views:
            places = places[~_seen_again(taken_at.inverse().apply(places), cloud, cloud[:0])]
        new = np.zeros(len(places), _POINT)
        new["place"], new["time"], new["margin"], new["footing"] = places, time, LIMB_MARGIN, np.nan
        self._points = np.concatenate([self._points, new])


def _seen_again(places: Array, cloud: Array, raised: Array) -> Array:
    """Which places the cloud has news of. At the edge of the view, floor alone is no news."""
    half = round(RANGE / CELL) + 3

    def cells(points: Array) -> tuple[Array, Array]:
        indices = np.clip(np.floor(points[:, :2] / CELL).astype(int) + half, 0, 2 * half)
        return indices[:, 0], indices[:, 1]

    seen = np.zeros((2 * half + 1, 2 * half + 1), np.uint8)
    seen[cells(cloud)] = 1
    news = cv2.boxFilter(seen, -1, (3, 3), normalize=False) >= 8
    news[cells(raised)] = True
    return np.asarray(news[cells(places)])
