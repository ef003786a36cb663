"""Changes of the layout during a run: what comes and goes, and what goes along with furniture."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tandem_core.frames import Array, matrix_of, pose_row_of
from tandem_sim.physics import Physics
from tandem_sim.scene import Body, Scene

# Metres above a piece of furniture up to which a loose object's origin counts as resting on it.
RESTING = 0.1


class Layout:
    def __init__(self, scene: Scene, physics: Physics) -> None:
        self._physics = physics
        self._fixed = {body.name: body for body in scene.bodies if not body.moves}
        self._late = sorted(scene.arrivals, key=lambda arrival: arrival[0])

    def deliver(self, now: float) -> bool:
        """Adds one object that is due, and says whether there was one."""
        if not self._late or self._late[0][0] > now:
            return False
        self._physics.add(self._late.pop(0)[1])
        return True

    def add(self, body: Body) -> None:
        self._physics.add(body)
        if not body.moves:
            self._fixed[body.name] = body

    def delete(self, name: str) -> None:
        self._physics.delete(name)
        self._fixed.pop(name, None)

    def take_along(self, name: str, row: Array, loose: Mapping[str, Array]) -> None:
        """A fixed object goes to the pose `row`. `loose` has the rows of what may lie on it."""
        if (body := self._fixed.get(name)) is None:
            return
        before = matrix_of(self._physics.poses([name])[0])
        move = matrix_of(row) @ np.linalg.inv(before)
        for other, at in loose.items():
            if _bears(body, before, at[:3]):
                self._physics.place(other, pose_row_of(move @ matrix_of(at)))
        self._late = [
            (time, replace(it, pose=move @ it.pose) if _bears(body, before, it.pose[:3, 3]) else it)
            for time, it in self._late
        ]


def _bears(body: Body, pose: Array, point: Array) -> bool:
    """Whether the point lies on top of one of its solids."""
    for solid in (solid for solids in body.parts.values() for solid in solids if solid.solid):
        corners = replace(solid, pose=pose @ solid.pose).hull_points()
        local = np.linalg.inv(pose @ solid.pose) @ np.r_[point[:2], corners[:, 2].mean(), 1]
        is_over = (np.abs(local[:3]) <= np.divide(solid.size, 2) + 1e-3).all()
        if is_over and -0.01 < point[2] - corners[:, 2].max() < RESTING:
            return True
    return False
