"""What a person says when a robot speaks to them."""

import numpy as np

from tandem_human.motion.mover import Activity

EARSHOT = 4.0
WELL = "I am fine, thank you."
HELP = "Help, I have fallen."

_DELAY = (1.0, 2.0)
# The share of falls after which the person can still speak.
_CONSCIOUS = 0.5


class Voice:
    """Holds at most one reply, for a second or two."""

    def __init__(self, answers: bool, random: np.random.Generator) -> None:
        self._answers, self._random = answers, random
        self._speaks_when_fallen = random.random() < _CONSCIOUS
        self._woken = False
        self._due: float | None = None

    def hear(self, time: float, activity: Activity) -> None:
        if activity == Activity.LYING and not self._woken:
            self._woken = True
        elif self._answers and self._due is None:
            self._due = time + self._random.uniform(*_DELAY)

    def reply(self, time: float, activity: Activity) -> str | None:
        """What the person says now, if anything."""
        self._woken &= activity == Activity.LYING
        if self._due is None or time < self._due:
            return None
        self._due = None
        if activity in (Activity.FALLING, Activity.FALLEN):
            return HELP if self._speaks_when_fallen else None
        return WELL
