"""Rays against a body's faces."""

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.compiled import compiled, compiled_lean
from tandem_haptics.physics import box_tree as tree
from tandem_haptics.physics import records


@compiled
def cast(
    features: Array, boxes: Array, links: Array, root: int, pose: Array, rays: Array, reach: float
) -> Array:
    """For each ray, the distance to the first face that looks at it, and the cosine there.

    `rays` are starts and directions in a frame that has `pose` in the body's. A miss is (reach, 0).
    """
    found, stack = np.empty((len(rays), 2)), np.empty(128, np.int64)
    for ray in range(len(rays)):
        start, way = v.placed(pose, tree.row(rays, ray, 0)), v.turned(pose, tree.row(rays, ray, 1))
        nearest, facing, depth, stack[0] = reach, 0.0, 1, root
        while depth:
            depth -= 1
            box = stack[depth]
            if not _enters(boxes, box, start, way, nearest):
                continue
            if links[box, 0] >= 0:
                stack[depth], stack[depth + 1] = links[box, 0], links[box, 0] + 1
                depth += 2
                continue
            for face in range(links[box, 1], links[box, 2]):
                distance = _distance(features, face, start, way)
                if distance < nearest:
                    nearest, facing = distance, -v.dot(way, tree.row(features, face, 3))
        found[ray, 0], found[ray, 1] = nearest, facing
    return found


@compiled_lean
def _enters(boxes: Array, box: int, start: Vector, way: Vector, reach: float) -> bool:
    arm, first, last = v.minus(tree.row(boxes, box, 0), start), -records.RECOVERED, reach
    for line in range(3):
        axis, half = tree.row(boxes, box, 1 + line), boxes[box, 4, line] + records.SKIN
        middle, rate = v.dot(axis, arm), v.dot(axis, way)
        if abs(rate) > 1e-12:
            first = max(first, middle / rate - half / abs(rate))
            last = min(last, middle / rate + half / abs(rate))
        elif abs(middle) > half:
            return False
    return first <= last


@compiled_lean
def _distance(features: Array, face: int, start: Vector, way: Vector) -> float:
    normal = tree.row(features, face, 3)
    height, rate = v.dot(normal, v.minus(start, tree.row(features, face, 0))), -v.dot(normal, way)
    if rate < 1e-9 or height < -records.RECOVERED:
        return np.inf
    point = v.along(start, height / rate, way)
    for side in range(3):
        arm = v.minus(point, tree.row(features, face, side))
        if v.dot(tree.row(features, face, 4 + side), arm) < -1e-9:
            return np.inf
    return height / rate
