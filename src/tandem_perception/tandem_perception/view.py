"""One colour and depth frame, placed in the robot's base frame."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tandem_core.frames import Array
from tandem_geometry.pinhole import Pinhole

# Everything but faces is worked out at every second pixel.
STRIDE = 2


@dataclass(frozen=True)
class View:
    """`image` is RGB at full size. `color`, `depth` and `points` are at every STRIDE-th pixel.

    `camera` is the lens's 4x4 pose. Out of range, depth is infinite and points are NaN.
    """

    lens: Pinhole
    camera: Array
    image: Array
    color: Array
    depth: Array
    points: Array

    @staticmethod
    def of(lens: Pinhole, camera: Array, image: Array, depth: Array) -> "View":
        sparse = np.ascontiguousarray(depth[::STRIDE, ::STRIDE])
        # A median lowers noise without inventing points between an edge and what is behind it.
        smooth = cv2.medianBlur(np.where(sparse > 0, sparse, np.float32(np.inf)), 3)
        measured = np.where(np.isfinite(smooth), smooth, np.float32(np.nan))
        points = cv2.transform(_rays(lens) * measured[..., None], camera[:3])
        color = cv2.resize(image, smooth.shape[::-1], interpolation=cv2.INTER_AREA)
        return View(lens, camera, image, color, smooth, points)

    def pixels_of(self, points: Array) -> tuple[Array, Array]:
        """Column and row in the full image, and the depth, of points of shape (n, 3)."""
        local = (points - self.camera[:3, 3]) @ self.camera[:3, :3]
        depth = np.maximum(local[:, 0], 1e-6)
        return self.lens.center - self.lens.focal * local[:, 1:] / depth[:, None], depth

    def sees(self, points: Array, slack: float) -> Array:
        """Which points are in the picture, with nothing more than `slack` metres in front."""
        pixels, depth = self.pixels_of(points)
        within: Array = np.array(
            ((pixels >= 0) & (pixels < (self.lens.width, self.lens.height))).all(axis=1)
        )
        column, row = (pixels[within] / STRIDE).astype(int).T
        within[within] = self.depth[row, column] > depth[within] - slack
        return within


@cache
def _rays(lens: Pinhole) -> Array:
    return lens.rays(STRIDE)
