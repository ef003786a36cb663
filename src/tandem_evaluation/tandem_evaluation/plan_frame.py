"""From the world to the report's map: points, and grids as pictures."""

import base64
import io
import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from tandem_core.frames import Array
from tandem_geometry.occupancy_map import OccupancyMap

WIDTH = 1000.0  # drawing units across; strokes and letters are sized in these
MAX_GRID_PIXELS = 1600  # along a side


@dataclass(frozen=True)
class Frame:
    """The rectangle of the world that is shown, from its lower to its upper corner."""

    low: Array
    high: Array

    @property
    def scale(self) -> float:
        """Drawing units a metre."""
        return WIDTH / float(self.high[0] - self.low[0])

    @property
    def height(self) -> float:
        return self.scale * float(self.high[1] - self.low[1])

    def place(self, points: Array) -> Array:
        """World points (..., 2) in the drawing, whose y runs down."""
        return np.asarray((points - (self.low[0], self.high[1])) * (self.scale, -self.scale))

    def points(self, points: Array) -> str:
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in self.place(points).tolist())


@dataclass(frozen=True)
class Layer:
    """A grid as a PNG address, its size in pixels, and the SVG matrix that puts it in place."""

    address: str
    width: int
    height: int
    matrix: str


def data_address(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def grid_layer(
    grid: OccupancyMap | None, frame: Frame, colors: dict[str, tuple[int, int, int, int]]
) -> Layer | None:
    """The part of a grid that lies in the frame. Pixel (0, 0) is its first cell."""
    if grid is None:
        return None
    corners = np.array([frame.low, frame.high, *np.where(np.eye(2), frame.low, frame.high)])
    seen = grid.coordinates(corners)
    size = (grid.width, grid.height)
    left, bottom = np.clip(np.floor(seen.min(axis=0)), 0, size).astype(int).tolist()
    right, top = np.clip(np.ceil(seen.max(axis=0)), 0, size).astype(int).tolist()
    if right <= left or top <= bottom:
        return None
    window = np.s_[bottom:top, left:right]
    shades = grid.free[window].astype(np.uint8) + 2 * grid.occupied[window].astype(np.uint8)
    step = math.ceil(max(shades.shape) / MAX_GRID_PIXELS)
    for axis in (0, 1):
        shades = np.maximum.reduceat(shades, np.arange(0, shades.shape[axis], step), axis=axis)
    image = Image.fromarray(shades)
    image.putpalette([0, 0, 0, 0, *colors["free"], *colors["occupied"]], rawmode="RGBA")
    png = io.BytesIO()
    image.save(png, format="PNG")
    cells = np.array([(0, 0), (step, 0), (0, step)]) + np.array([left, bottom])
    origin, across, up = frame.place(grid.origin.apply(cells * grid.resolution))
    matrix = " ".join(f"{value:.5f}" for value in (*(across - origin), *(up - origin), *origin))
    return Layer(data_address("image/png", png.getvalue()), image.width, image.height, matrix)
