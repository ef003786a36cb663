"""Recent poses, for measurements that arrive after they were taken."""

from bisect import bisect_left
from collections import deque

from tandem_core.frames import Pose2, wrap_angle

SAME_TIME = 1e-6  # seconds


class PoseHistory:
    """The last few seconds of poses, in order of time."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=500)
        self._poses: deque[Pose2] = deque(maxlen=500)

    def add(self, time: float, pose: Pose2) -> None:
        """Append a pose, or improve the one already held for that time."""
        if not self._times or time > self._times[-1] + SAME_TIME:
            self._times.append(time)
            self._poses.append(pose)
        elif self._times[index := bisect_left(self._times, time - SAME_TIME)] < time + SAME_TIME:
            self._poses[index] = pose

    def reaches(self, time: float) -> bool:
        """Whether a pose of this time or later has come."""
        return bool(self._times) and self._times[-1] >= time - SAME_TIME

    def at(self, time: float) -> Pose2:
        """Interpolated; outside the span, the nearest pose. Before any has come, the origin."""
        if not self._times:
            return Pose2()
        index = bisect_left(self._times, time)
        if index in (0, len(self._times)):
            return self._poses[-1 if index else 0]
        before, after = self._poses[index - 1], self._poses[index]
        share = (time - self._times[index - 1]) / (self._times[index] - self._times[index - 1])
        return Pose2(
            before.x + share * (after.x - before.x),
            before.y + share * (after.y - before.y),
            before.yaw + share * wrap_angle(after.yaw - before.yaw),
        )
