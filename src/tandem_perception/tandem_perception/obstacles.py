"""What the depth camera adds to the lidar: things above and below its plane."""

import numpy as np

from tandem_core.frames import Array
from tandem_perception.view import View

CELL = 0.05
REACH = 3.5
# Lower than a hand on the floor, higher than a rug. Noise and pitch need more with range.
FLOOR_HEIGHT = 0.018
FLOOR_HEIGHT_PER_METRE = 0.005
OWN_MARGIN = 0.03


def obstacle_points(view: View, radius: float, height: float) -> Array:
    """For each floor cell seen, its highest point under the robot's `height`; z is 0 for floor."""
    points = view.points[::2, ::2].reshape(-1, 3)
    ranges = np.hypot(points[:, 0], points[:, 1])
    wanted = (ranges > radius + OWN_MARGIN) & (ranges < REACH) & (points[:, 2] < height)
    points, ranges = points[wanted], ranges[wanted]
    points[points[:, 2] < FLOOR_HEIGHT + FLOOR_HEIGHT_PER_METRE * ranges, 2] = 0
    side = round(2 * REACH / CELL) + 1
    cells = ((points[:, :2] + REACH) / CELL).astype(np.int64) @ (side, 1)
    tops = np.full(side * side, -1.0, dtype=points.dtype)
    np.maximum.at(tops, cells, points[:, 2])
    on_top = np.flatnonzero(points[:, 2] == tops[cells])
    _, first = np.unique(cells[on_top], return_index=True)
    return np.asarray(points[on_top[first]])
