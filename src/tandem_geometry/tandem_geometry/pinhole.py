"""An ideal camera. Its frame has x along the view, y to the left and z up."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.robot import Camera


@dataclass(frozen=True)
class Pinhole:
    """Sizes and the focal length are in pixels."""

    width: int
    height: int
    focal: float

    @staticmethod
    def of(camera: Camera) -> "Pinhole":
        focal = camera.width / 2 / math.tan(math.radians(camera.fov_deg) / 2)
        return Pinhole(camera.width, camera.height, focal)

    @property
    def center(self) -> tuple[float, float]:
        """Column and row of the optical axis, where (0, 0) is the middle of the first pixel."""
        return (self.width - 1) / 2, (self.height - 1) / 2

    def rays(self, stride: int = 1) -> Array:
        """The point at a depth of 1 m behind every `stride`-th pixel; shape (rows, columns, 3)."""
        rows, columns = np.mgrid[0 : self.height : stride, 0 : self.width : stride]
        left, up = (self.center[0] - columns) / self.focal, (self.center[1] - rows) / self.focal
        return np.stack([np.ones_like(left), left, up], axis=-1).astype(np.float32)
