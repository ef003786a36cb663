"""From the goals of navigate_to_pose and approach to trips."""

from typing import Any

import numpy as np

from tandem_core.frames import Pose2
from tandem_interfaces.action import Approach
from tandem_navigation.navigator import Trip
from tandem_ros import convert

FARTHEST = 100_000.0  # metres
LONGEST_STANDOFF = 10.0  # metres
# Metres beyond its shell that a robot stays from a point, where the lidar may see nothing.
LEAST_GAP = 0.15


def goal_fault(request: Any, *own_frames: str) -> str | None:
    if isinstance(request, Approach.Goal):
        if not (abs(request.point.x) < FARTHEST and abs(request.point.y) < FARTHEST):
            return "its point is not finite, or beyond any map"
        fits = 0 <= request.distance <= LONGEST_STANDOFF
        return None if fits else f"its distance must be 0 to {LONGEST_STANDOFF:g} m"
    frame = request.pose.header.frame_id.lstrip("/")
    if frame not in ("", "map", *own_frames):
        return f"its frame is '{frame}', not 'map' or '{own_frames[0]}'"
    if not (np.abs(convert.pose_row(request.pose.pose)) < FARTHEST).all():
        return "its pose is not finite, or beyond any map"
    if request.behavior_tree:
        return "this navigator runs no behaviour trees; leave behavior_tree empty"
    return None


def trip_of(request: Any, pose: Pose2, radius: float, now: float) -> Trip:
    """For a robot of this `radius` that is at `pose`."""
    if isinstance(request, Approach.Goal):
        standoff = max(request.distance, radius + LEAST_GAP)
        return Trip(np.array([request.point.x, request.point.y]), None, now, standoff)
    row = convert.pose_row(request.pose.pose)
    length = float(np.linalg.norm(row[3:]))
    row[3:] /= length or 1.0
    goal = Pose2.from_row(row)
    if request.pose.header.frame_id.lstrip("/") not in ("", "map"):
        goal = pose @ goal
    return Trip(goal.xy, goal.yaw if length else None, now)
