"""The task of driving to goals one after another."""

from collections.abc import Sequence

import numpy as np

from tandem_agents.ports import DONE, GOAL_FAILED, GOAL_REACHED, GOAL_SENT, Driver, Progress

_ATTEMPTS = 3
_PAUSE = 2.0  # seconds before another attempt, for whoever is in the way to pass


class Tour:
    """Reports each goal once as sent, and once as reached or failed."""

    def __init__(self, robot: Driver, goals: Sequence[tuple[float, float]]) -> None:
        self._robot = robot
        self._goals = np.array(goals)
        self._index = 0
        self._reached = 0
        self._attempts = 0
        self._send_at: float | None = 0.0
        self.done = False

    def tick(self) -> None:
        if self._send_at is None:
            self._follow_goal()
        if self._index == len(self._goals):
            self.done = True
            self._robot.report(DONE, f"{self._reached} of {len(self._goals)} goals reached")
        elif self._send_at is not None and self._robot.now() >= self._send_at:
            if not self._attempts:
                self._report(GOAL_SENT)
            self._attempts += 1
            self._send_at = None
            self._robot.drive_to(self._goals[self._index])

    def _follow_goal(self) -> None:
        progress = self._robot.progress()
        if progress is Progress.DRIVING:
            return
        arrived = progress is Progress.ARRIVED
        if not arrived and self._attempts < _ATTEMPTS:
            self._send_at = self._robot.now() + _PAUSE
            return
        self._report(GOAL_REACHED if arrived else GOAL_FAILED)
        self._reached += arrived
        self._index += 1
        self._attempts = 0
        self._send_at = 0.0

    def _report(self, kind: str) -> None:
        self._robot.report(kind, f"goal {self._index + 1}", self._goals[self._index])
