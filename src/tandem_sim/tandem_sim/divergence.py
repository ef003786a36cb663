"""Physics that has run away. Left alone, both engines reset what they have lost and go on."""

import numpy as np

from tandem_core.errors import RunError
from tandem_core.frames import Array

# Metres from the origin. A scenario ends at 10 km, and what gets much farther makes DART abort.
FARTHEST = 1e5
ADVICE = "lower physics.step, or soften what is stiff, light or spun fast"


class Diverged(RunError):
    def __init__(self, name: str | None = None) -> None:
        super().__init__(f"physics diverged{f', first at {name}' if name else ''}; {ADVICE}")


def is_sound(poses: Array) -> bool:
    return bool(np.abs(poses).max(initial=0.0) < FARTHEST)
