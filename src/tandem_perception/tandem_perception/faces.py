"""Finds a face with OpenCV's Haar cascade."""

import math
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from tandem_core.errors import RunError
from tandem_core.frames import Array
from tandem_perception.view import View

CASCADE = "haarcascade_frontalface_alt2.xml"
# The cut-out around a head is this many metres wide, and is resampled to this many pixels.
WINDOW_WIDTH, WINDOW_PIXELS = 0.5, 112
SMALLEST_FACE, LARGEST_FACE = 0.12, 0.28
LOW_CONTRAST = 30
# The cascade knows upright faces only, so the picture is turned for somebody who lies.
UPRIGHT = (0,)
ANY_WAY_UP = (0, 90, -90, 60, -60, 120, -120, 30, -30)


@dataclass(frozen=True)
class Face:
    """A square in the full image: centre and side in pixels, and its turn in degrees."""

    center: tuple[float, float]
    side: float
    turn_deg: float


def find_face(view: View, head: Array, turns_deg: tuple[int, ...]) -> Face | None:
    """Look around the point `head` for a face of a size that fits its distance."""
    (pixel,), (depth,) = view.pixels_of(head[None])
    pixels_per_metre = WINDOW_PIXELS / WINDOW_WIDTH
    scale = float(pixels_per_metre * depth / view.lens.focal)
    grey = cv2.cvtColor(view.image, cv2.COLOR_RGB2GRAY)
    if scale < 1:
        grey = cv2.GaussianBlur(grey, (0, 0), math.sqrt(1 / scale**2 - 1) / 2 + 0.1)
    smallest, largest = (round(side * pixels_per_metre) for side in (SMALLEST_FACE, LARGEST_FACE))
    for turn in turns_deg:
        to_window = cv2.getRotationMatrix2D(pixel.tolist(), turn, scale)
        to_window[:, 2] += WINDOW_PIXELS / 2 - pixel
        size = (WINDOW_PIXELS, WINDOW_PIXELS)
        window = cv2.warpAffine(grey, to_window, size, borderMode=cv2.BORDER_REPLICATE)
        # The cascade skips windows of low contrast, as dark skin and night give.
        window = cv2.equalizeHist(window) if window.std() < LOW_CONTRAST else window
        found = _cascade().detectMultiScale(
            window, 1.1, 2, minSize=(smallest, smallest), maxSize=(largest, largest)
        )
        if len(found):
            side, left, top = max((int(box[2]), int(box[0]), int(box[1])) for box in found)
            middle = np.array([left + side / 2, top + side / 2, 1])
            column, row = cv2.invertAffineTransform(to_window) @ middle
            return Face((float(column), float(row)), side / scale, turn)
    return None


@cache
def _cascade() -> cv2.CascadeClassifier:
    folders = [Path(prefix, "share/opencv4/haarcascades") for prefix in (sys.prefix, "/usr")]
    folders.append(Path(cv2.__file__).parent / "data")
    for folder in folders:
        if (folder / CASCADE).is_file():
            return cv2.CascadeClassifier(str(folder / CASCADE))
    raise RunError(f"OpenCV's {CASCADE} is in none of {', '.join(map(str, folders))}")
