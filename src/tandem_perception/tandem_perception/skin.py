"""Finds bare skin: patches of skin's hue that are rounded and no larger than a head or an arm."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from tandem_core.frames import Array
from tandem_perception.view import STRIDE, View

# Hue in degrees, saturation and value from 0 to 1. Light and dark skin differ mostly in value.
DARKEST_SKIN, LIGHTEST_SKIN = (2.0, 0.14, 0.05), (33.0, 0.8, 1.0)
REACH = 5.5
FEWEST_PIXELS = 6
SMALLEST_AREA, LARGEST_AREA = 0.001, 0.12
LONGEST = 0.85
# The least spread of brightness, as a share of its mean, that the shading of a round thing shows.
ROUND_SHADING = 0.015

# sRGB is linear in its darkest tones, which shifts hue at night. A pure power law does not.
_LEVELS = np.arange(256) / 255
_LIGHT = np.where(_LEVELS < 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_POWER_LAW = (_LIGHT ** (1 / 2.2)).astype(np.float32)


@dataclass(frozen=True)
class Patch:
    """Points of shape (n, 3), and the area that they present to the camera in square metres."""

    points: Array
    area: float

    @property
    def top(self) -> float:
        return float(np.quantile(self.points[:, 2], 0.9))

    @property
    def center(self) -> Array:
        return np.asarray(np.median(self.points, axis=0))


def skin_patches(view: View) -> list[Patch]:
    hsv = cv2.cvtColor(cv2.LUT(view.color, _POWER_LAW), cv2.COLOR_RGB2HSV)
    mask = cv2.inRange(hsv, np.array(DARKEST_SKIN), np.array(LIGHTEST_SKIN))
    if not mask.any():
        return []
    # Along an edge, two colours mix into a third. Such seams are one pixel wide.
    labels, _ = ndimage.label(_without_seams(mask) & (view.depth < REACH))
    patches = []
    for label, window in enumerate(ndimage.find_objects(labels), start=1):
        own = labels[window] == label
        if own.sum() >= FEWEST_PIXELS:
            patch = _patch(view, window, own, hsv[window][..., 2])
            patches += [patch] if patch else []
    return patches


def _without_seams(mask: Array) -> Array:
    square = np.ones((2, 2), np.uint8)
    return np.asarray(cv2.dilate(cv2.erode(mask, square, anchor=(0, 0)), square, anchor=(1, 1)) > 0)


def _patch(view: View, window: tuple[slice, ...], own: Array, brightness: Array) -> Patch | None:
    depth = view.depth[window][own]
    # Pixels on the outline may have the depth of what lies behind.
    near = np.abs(depth - np.median(depth)) < LONGEST / 2
    area = float(np.square(depth[near] * STRIDE / view.lens.focal).sum())
    if near.mean() < 0.8 or not SMALLEST_AREA < area < LARGEST_AREA:
        return None
    points = view.points[window][own][near]
    if np.linalg.norm(np.ptp(np.quantile(points, (0.05, 0.95), axis=0), axis=0)) > LONGEST:
        return None
    return Patch(points, area) if _is_round(brightness[own]) else None


def _is_round(brightness: Array) -> bool:
    """Half of a box's pixels are on one face, and equally bright. Not so on a round thing."""
    levels = np.sort(brightness)
    half = len(levels) // 2
    tightest = (levels[half:] - levels[:-half]).min()
    return bool(tightest > ROUND_SHADING * levels.mean())
