"""Finds the place in the world that an action names."""

import math
from itertools import chain

import numpy as np

from tandem_core.frames import Array, transform
from tandem_core.scenario.action import Action
from tandem_geometry.solids import Solid
from tandem_human.behaviour.scene import Scene
from tandem_human.body import skeleton
from tandem_human.ik import shapes

# Metres between the places on a surface that are considered for putting something down.
_GRID = 0.06
_HAND_ROOM = 0.05


class ActionFailed(Exception):
    """`missed` is the distance in metres by which the target was missed, if there is one."""

    def __init__(self, reason: str, missed: float = math.nan) -> None:
        super().__init__(reason)
        self.reason, self.missed = reason, missed


def object_pose(scene: Scene, name: str) -> Array:
    pose = scene.objects.pose(name)
    if pose is None:
        raise ActionFailed(f"{name} has been removed, or is fixed to a robot")
    return pose


def target_pose(scene: Scene, action: Action) -> Array:
    """The given pose or point, a mark's pose, an object's middle, a face, or a robot's top."""
    if action.pose is not None:
        return action.pose.matrix()
    if action.target is None:
        return transform(action.at or (0.0, 0.0, 0.0))
    world, (name, _, mark) = scene.scenario.world, action.target.partition("/")
    if name in scene.poses:
        return transform(
            scene.poses[name].balls()[skeleton.BALL_SEGMENTS == skeleton.SKULL].mean(0)
        )
    if name in scene.robots:
        disc = scene.robots[name].disc
        return transform((disc.x, disc.y, scene.scenario.robots[name].height))
    if name not in world.objects:
        return transform((*np.mean(world.rooms[name].outline, axis=0), 1.5))
    if (holder := scene.objects.holders.get(name)) is not None:
        return transform(scene.poses[holder].joints()[list(skeleton.HANDS)].mean(0))
    pose = object_pose(scene, name)
    if mark:
        return np.asarray(pose @ world.objects[name].marks[mark].pose.matrix())
    corners = np.vstack([solid.hull_points() for solid in scene.objects.solids(name)])
    return transform((corners.min(0) + corners.max(0)) / 2)


def marks_of(scene: Scene, target: str, kind: str) -> list[Array]:
    """The poses of the mark that `target` names, or of all of this kind on the object it names."""
    name, _, only = target.partition("/")
    marks = scene.scenario.world.objects[name].marks.items()
    if name in scene.objects.holders:
        raise ActionFailed(f"{scene.objects.holders[name]} holds {name}")
    chosen = [mark for label, mark in marks if mark.kind == kind and only in ("", label)]
    return [object_pose(scene, name) @ mark.pose.matrix() for mark in chosen]


def free_top(solids: list[Solid], others: Array, radius: float, near: Array) -> Array | None:
    """On the largest upper face, the point nearest to `near` with room for a thing and a hand.

    `others` are rows of `shapes` for all that might be in the way.
    """
    face = max(solids, key=lambda solid: (round(np.prod(np.sort(solid.size)[1:]), 3), solid.top))
    corners, own, room = face.hull_points()[:, :2], shapes.solid_rows([face]), radius + _HAND_ROOM
    counts = np.minimum(np.ceil(np.ptp(corners, axis=0) / _GRID), 40).astype(int)
    x, y = np.meshgrid(*map(np.linspace, corners.min(0), corners.max(0), counts))
    grid = np.column_stack([x.ravel(), y.ravel(), np.full(x.size, face.top)])
    grid = grid[np.argsort(np.linalg.norm(grid[:, :2] - near, axis=1), kind="stable")]
    rim = radius * np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])

    def is_borne(point: Array) -> bool:
        return all(shapes.distances_to(own, (point + side)[None])[0] < 0.002 for side in rim)

    def is_free(point: Array) -> bool:
        return bool((shapes.distances_to(others, point[None] + (0, 0, room)) > room - 0.002).all())

    # On a face that is smaller than the thing, there is only the middle.
    borne = chain(filter(is_borne, grid), [np.r_[corners.mean(0), face.top]])
    return next(filter(is_free, borne), None)
