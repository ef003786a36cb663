"""The copies of an assembly's parts that robots, people and sensors meet in Gazebo."""

from collections.abc import Sequence

import numpy as np

from tandem_core.frames import Array, matrix_of, pose_row_of
from tandem_core.scenario.assembly import ASSEMBLY
from tandem_geometry.cad.layout import Item
from tandem_sim.physics import Physics
from tandem_sim.puppet import Puppet


class Mirror(Puppet):
    """The parts that can move are the links of one model."""

    def __init__(self, parts: Sequence[Item], physics: Physics) -> None:
        self._parts = [part for part in parts if not part.fixed]
        start = np.array([pose_row_of(part.start @ part.at_center) for part in self._parts])
        super().__init__(ASSEMBLY, (part.name for part in self._parts), start, physics)

    def follow(self, names: Sequence[str], poses: Array, due: float) -> None:
        """`poses` are the rows of the parts' own frames. A message that is not whole is ignored."""
        if poses.size != 7 * len(names) or not np.isfinite(poses).all():
            return
        rows = dict(zip(names, poses.reshape(-1, 7), strict=True))
        if all(part.name in rows and rows[part.name][3:].any() for part in self._parts):
            centred = [matrix_of(rows[part.name]) @ part.at_center for part in self._parts]
            self.set_target(np.array([pose_row_of(pose) for pose in centred]), due)
