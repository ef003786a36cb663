"""What the simulated operator sees: the display, late, and unsure of depth."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_core.scenario.assembly import Operator
from tandem_haptics.cues import Cue
from tandem_haptics.station import Snapshot

# Along the world's x and down at 35 degrees: the line of sight, then left and up on the screen.
VIEW = Rotation.from_euler("y", 35, degrees=True).as_matrix()
SIDEWAYS = 0.1  # of the error in depth
WORST_TILT = 0.1  # radians, as a standard deviation


@dataclass(frozen=True)
class Frame:
    snapshot: Snapshot
    cues: list[Cue]

    def shows(self, part: str, *kinds: str) -> bool:
        return any(cue.part == part and cue.kind in kinds for cue in self.cues)


class Eyes:
    def __init__(self, spec: Operator, random: np.random.Generator) -> None:
        self._spec, self._random = spec, random
        self._frames: deque[Frame] = deque()

    @property
    def frame(self) -> Frame:
        return self._frames[0]

    def show(self, frame: Frame) -> None:
        self._frames.append(frame)
        seen_until = frame.snapshot.time - self._spec.delay + 1e-9
        while len(self._frames) > 1 and self._frames[1].snapshot.time <= seen_until:
            self._frames.popleft()

    def doubt(self, distance: float, has_reference: bool) -> float:
        """The standard deviation in depth between two things that are so far apart."""
        floor = 0.0 if has_reference else self._spec.depth_floor
        return math.hypot(self._spec.depth_error * distance, floor)

    def misjudged_place(self, doubt: float) -> Array:
        return np.asarray(VIEW @ self._random.normal(0, doubt * np.array([1, SIDEWAYS, SIDEWAYS])))

    def misjudged_turn(self, doubt: float, size: float) -> Array:
        """A rotation matrix. A turn about the line of sight is easily seen."""
        tilt = min(doubt / (2 * size), WORST_TILT)
        turn = VIEW @ self._random.normal(0, tilt * np.array([SIDEWAYS, 1, 1]))
        return np.asarray(Rotation.from_rotvec(turn).as_matrix())
