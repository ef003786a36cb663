"""Pictures as data URLs, in which they travel to the page and back."""

import base64
import io

import numpy as np
from PIL import Image

from tandem_core.frames import Array
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_viewer.scenery import Json

_FREE, _OCCUPIED = (90, 170, 235, 70), (15, 45, 110, 255)


def data_url(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def encoded(pixels: Array, kind: str) -> str:
    Image.fromarray(pixels).save(file := io.BytesIO(), kind, quality=85, compress_level=1)
    return data_url(file.getvalue(), kind)


def map_picture(grid: OccupancyMap) -> Json:
    """What the robot does not know is transparent."""
    pixels = np.zeros((grid.height, grid.width, 4), np.uint8)
    pixels[grid.free], pixels[grid.occupied] = _FREE, _OCCUPIED
    return {
        "picture": encoded(pixels[::-1], "png"),
        "size": [grid.width * grid.resolution, grid.height * grid.resolution],
        "origin": [grid.origin.x, grid.origin.y, grid.origin.yaw],
    }
