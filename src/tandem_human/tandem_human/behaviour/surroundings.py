"""All that is solid round a place, in three dimensions: building, objects, robots and people."""

import math

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_geometry.base_urdf import base_urdf
from tandem_geometry.floor_plan import map_walls
from tandem_geometry.map_file import read_map
from tandem_geometry.solids import Solid, moving_solids, wall_solids
from tandem_human import quaternions
from tandem_human.behaviour.scene import Scene
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.handling.workplace import Obstacles
from tandem_human.ik import shapes

# Metres round a target within which a body that works on it stays.
_RANGE = 2.2
# Metres from a gripped thing within which the parts of an arm are its fingers.
_FINGERS = 0.02


class Surroundings:
    """One for all the people of a scene."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._world = scene, scene.scenario.world
        self._moving = moving_solids(self._world)
        self._own_rows: dict[str, Array] = {}
        self._surveyed: tuple[int, Obstacles] | None = None

    def round(self, point: Array, person: str, scale: float) -> Obstacles:
        """Without this person, and with lengths divided by their scale."""
        scene, objects, place = self._scene, self._scene.objects, point[:2].tolist()
        if self._surveyed is None or self._surveyed[0] != objects.layout:
            self._surveyed = objects.layout, self._fixed()
        if self._world is not objects.world:
            self._world, self._moving = objects.world, moving_solids(objects.world)
            self._own_rows.clear()
        fixed, reach = self._surveyed[1], _RANGE * scale
        near = shapes.distances_to(fixed.rows, np.array([(*place, 0.6), (*place, 1.6)])) < reach
        found = {}
        for name, pose in objects.loose.items():
            at_hand = name in objects.holders and name not in objects.offers
            if not at_hand and math.dist(place, pose[:2, 3]) < reach + 1:
                found[name] = shapes.moved_rows(self._rows_of(name), pose)
        offered = [found[name] for name in objects.offers if name in found]
        for name, robot in scene.robots.items():
            where = Pose2(robot.disc.x, robot.disc.y, robot.yaw)
            base = shapes.moved_rows(self._rows_of(name), where.matrix())
            found[name] = np.vstack([base, _ball_rows(_but_the_fingers(robot.arm, offered))])
        for name, body in scene.poses.items():
            if name != person and math.dist(place, body.root[:2]) < reach:
                found[name] = _capsule_rows(body)
        names = np.repeat(np.array(list(found), str), [len(rows) for rows in found.values()])
        rows = np.vstack([fixed.rows[near], *found.values()])
        return Obstacles(shapes.scaled_rows(rows, 1 / scale), np.r_[fixed.names[near], names])

    def _fixed(self) -> Obstacles:
        world, objects = self._world, self._scene.objects
        raised = map_walls(read_map(world.map), world.wall_height) if world.map else []
        named = [("a wall", solid) for solid in wall_solids(world) + raised]
        named += [(name, solid) for name in objects.fixed for solid in objects.solids(name)]
        named = [(name, solid) for name, solid in named if solid.solid]
        names = np.array([name for name, _ in named], str)
        return Obstacles(shapes.solid_rows([solid for _, solid in named]), names)

    def _rows_of(self, name: str) -> Array:
        """Of a loose object or a robot, in its own frame."""
        if name not in self._own_rows:
            is_robot = name in self._scene.robots
            solids = self._robot_solids(name) if is_robot else self._moving[name]
            self._own_rows[name] = shapes.solid_rows([solid for solid in solids if solid.solid])
        return self._own_rows[name]

    def _robot_solids(self, name: str) -> list[Solid]:
        """Its links at rest or, if it has meshes, the cylinder that holds it."""
        robot = self._scene.scenario.robots[name]
        urdf = base_urdf(robot)
        pieces = [(link, shape) for link, each in urdf.links.items() for shape in each.collisions]
        solids = [
            Solid(shape.kind, shape.size, urdf.link_pose(link) @ shape.pose)
            for link, shape in pieces
            if isinstance(shape, Solid)
        ]
        size = (2 * robot.radius, 2 * robot.radius, 2 * robot.height)
        return solids if len(solids) == len(pieces) else [Solid("cylinder", size, np.eye(4))]


def _but_the_fingers(spheres: Array, offered: list[Array]) -> Array:
    """What is round a thing that is held out will open, and is no obstacle."""
    for rows in offered if len(spheres) else ():
        gaps = shapes.distances(rows, spheres[:, :3].copy()).min(axis=0) - spheres[:, 3]
        spheres = spheres[gaps > _FINGERS]
    return spheres


def _ball_rows(spheres: Array) -> Array:
    rows = np.tile(
        (shapes.KINDS.index("ellipsoid"), 0, 0, 0, *np.eye(4)[:3].ravel()), (len(spheres), 1)
    )
    rows[:, 1:4], rows[:, 7::4] = spheres[:, 3:], spheres[:, :3]
    return rows


def _capsule_rows(pose: BodyPose) -> Array:
    starts, ends = pose.balls().reshape(-1, 2, 3).transpose(1, 0, 2)
    radii, along = pose.scale * skeleton.BALL_RADII[::2], ends - starts
    along *= np.where(along[:, 2:] < 0, -1, 1)
    turns = quaternions.matrices(quaternions.between(quaternions.Z, along))
    frames = np.concatenate([turns, (starts + ends)[..., None] / 2], axis=-1).reshape(-1, 12)
    kinds = np.full(len(radii), shapes.KINDS.index("capsule"))
    return np.column_stack([kinds, radii, radii, radii + np.linalg.norm(along, axis=1) / 2, frames])
