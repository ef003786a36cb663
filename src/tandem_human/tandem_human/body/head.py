"""The head: MakeHuman's, resampled finely in front, with hair and flat-coloured features."""

from collections.abc import Callable

import numpy as np

from tandem_core.frames import Array
from tandem_human.body.makehuman import MakeHuman
from tandem_human.body.mesh import Mesh, outermost, sheet, tube

# Heights above the floor on the reference body. Rows are densest from chin to brows.
_ROWS = np.r_[1.40, 1.44, 1.458, 1.464:1.60:0.0068, 1.612, 1.63, 1.65, 1.668, 1.683, 1.694]
# Below this the neck runs into the shoulders, so its section is carried straight down.
_NECK = 1.455
_LEFT_DEG = np.r_[0, 3, 6, 10, 14.5, 20, 26, 33, 41, 50, 61, 74, 88, 98, 106, 114, 124, 140, 160]
_ANGLES = np.radians(np.r_[_LEFT_DEG, 180, 360 - _LEFT_DEG[:0:-1]])
# Degrees round from the nose, and the height at which hair starts: above ears and neck.
_HAIRLINE = ((0, 40, 62, 80, 112, 135, 180), (1.648, 1.642, 1.61, 1.596, 1.594, 1.555, 1.54))
_EYE_Y, _EYE_Z, _MOUTH_Z = 0.0325, 1.577, 1.508

Outline = Callable[[Array], Array]


def head_surfaces(body: MakeHuman) -> dict[str, Mesh]:
    """By material, in the frame of the reference body."""
    source = body.skin.part(body.moved_by("head", "neck")) + body.eyes
    rings = np.array([_ring(source, z) for z in _ROWS])
    skin = tube(rings, bottom=0.02, top=0.006, dome_rings=0)

    def lens(middle: float, half: float) -> tuple[Outline, Outline]:
        return (
            lambda across: middle - half * np.sqrt(1.01 - across**2),
            lambda across: middle + half * np.sqrt(1.01 - across**2),
        )

    def arch(middle: float, rise: float, thickness: float) -> tuple[Outline, Outline]:
        return (
            lambda across: middle + rise * (1 - across**2),
            lambda across: middle + (rise + thickness / 2) * (1 - across**2) + thickness / 2,
        )

    white = _patch(skin, _EYE_Y, 0.0145, lens(_EYE_Z, 0.0056), lift=0.0015)
    iris = _patch(skin, _EYE_Y - 0.001, 0.0072, lens(_EYE_Z, 0.0062), lift=0.0028)
    lashes = _patch(skin, _EYE_Y, 0.0165, arch(_EYE_Z + 0.0005, 0.0045, 0.003), lift=0.0028)
    brow = _patch(skin, _EYE_Y + 0.002, 0.023, arch(_EYE_Z + 0.0135, 0.004, 0.0075), lift=0.0015)
    dark = iris + lashes + brow
    return {
        "skin": skin,
        "hair": _hair(rings),
        "eye_white": white + white.mirrored(),
        "eye_dark": dark + dark.mirrored(),
        "lips": _patch(skin, 0.0, 0.025, lens(_MOUTH_Z, 0.0078), lift=0.0018),
    }


def _ring(source: Mesh, z: float) -> Array:
    inside = np.array([np.interp(z, (1.46, 1.52), (0.025, 0.06)), 0.0])
    points = outermost(source.section(max(z, _NECK)), inside, _ANGLES + 1e-6)
    return np.column_stack([points, np.full(len(points), z)])


def _hair(rings: Array) -> Mesh:
    """A shell over the scalp, which starts inside the skin so that no gap shows at its edge."""
    starts = np.interp(np.degrees(np.minimum(_ANGLES, 2 * np.pi - _ANGLES)), *_HAIRLINE)
    shares = np.array([0.0, 0.1, 0.35, 0.6, 0.82, 1.0])
    thickness = np.array([-0.002, 0.007, 0.01, 0.01, 0.009, 0.006])[:, None]
    columns = []
    for column, start in zip(rings.swapaxes(0, 1), starts, strict=True):
        heights = start + shares * (_ROWS[-1] - start)
        scalp = np.column_stack([np.interp(heights, _ROWS, axis) for axis in column.T])
        outwards = scalp - (0.06, 0.0, 1.6)
        columns.append(scalp + thickness * outwards / np.linalg.norm(outwards, axis=1)[:, None])
    return tube(np.stack(columns, axis=1), bottom=0.0, top=0.006, dome_rings=0)


def _patch(
    skin: Mesh, y: float, half_width: float, outline: tuple[Outline, Outline], lift: float
) -> Mesh:
    """The area between two curves, laid `lift` metres in front of the face."""
    across = -np.cos(np.linspace(0, np.pi, 9))
    heights = np.linspace(outline[0](across), outline[1](across), 3)
    grid = np.empty((*heights.shape, 3))
    for (row, column), z in np.ndenumerate(heights):
        inside = np.array([0.06, y + half_width * across[column] + 1e-6])
        x = outermost(skin.section(float(z)), inside, np.zeros(1))[0, 0]
        grid[row, column] = x + lift, inside[1], z
    return sheet(grid)
