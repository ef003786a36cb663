"""Stretches an object along its own axes, about its origin."""

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.values import Pose
from tandem_core.scenario.world import Part
from tandem_geometry.solids import part_solids


def extent_of(part: Part) -> Array:
    """The sides of the box that holds its shapes, in metres."""
    points = np.vstack([solid.hull_points() for solid in part_solids(part, np.eye(4))])
    return np.asarray(np.ptp(points, axis=0))


def resized(part: Part, extent: Array) -> Part:
    """Shapes keep their kind, so one that stands askew is stretched only roughly."""
    factors = extent / extent_of(part)

    def shifted(pose: Pose) -> dict[str, float]:
        place = (factors * (pose.x, pose.y, pose.z)).round(6).tolist()
        return pose.model_dump() | dict(zip("xyz", place, strict=True))

    keys = part.model_dump()
    for shape, entry in zip(part.shapes, keys["shapes"], strict=True):
        along_its_axes = np.linalg.norm(factors[:, None] * shape.pose.matrix()[:3, :3], axis=0)
        entry.update(size=(along_its_axes * shape.size).round(6).tolist(), pose=shifted(shape.pose))
    for place, entry in zip(part.places, keys["places"], strict=True):
        entry["pose"] = shifted(place.pose)
    for name, mark in part.marks.items():
        keys["marks"][name]["pose"] = shifted(mark.pose)
    return Part.model_validate(keys | {"inertia": None, "center_of_mass": None})
