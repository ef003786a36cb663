"""The object tracker: true poses, as far as its cameras see them, noisy and late."""

import math
from collections import deque
from collections.abc import Mapping

import numpy as np

from tandem_core.frames import Array, matrix_of, moved_by, pose_row_of, transform
from tandem_core.random_streams import random_stream
from tandem_core.scenario import Scenario
from tandem_geometry import turns
from tandem_geometry.arms import distance_field, vectors
from tandem_geometry.arms.distance_field import LAYOUT, OBSTACLE, obstacles_of
from tandem_geometry.arms.installed import fixed_solids, installed_arms
from tandem_geometry.compiled import compiled_lean
from tandem_geometry.figure import Figure
from tandem_geometry.robot_shapes import link_spheres
from tandem_geometry.sighting import Sighting
from tandem_geometry.solids import Solid, furniture_solids, moving_solids


class Tracker:
    """A thing is seen if a camera in range has a free line to the middle of one of its shapes.

    One that rides on a `robot` reports in that robot's frame, and reports furniture too.
    """

    def __init__(
        self, scenario: Scenario, figures: tuple[Figure, ...], robot: str | None = None
    ) -> None:
        spec = scenario.robots[robot].tracker if robot else scenario.tracker
        assert spec is not None
        self._spec, self._robot, tick = spec, robot, scenario.physics.tick
        self._period, self._delay = (
            max(1, round(1 / (self._spec.rate * tick))),
            round(self._spec.latency / tick),
        )
        self._cameras = np.array(self._spec.cameras, dtype=float)
        self._random = random_stream(scenario.seed, f"{robot}/tracker" if robot else "tracker")
        self._pending: deque[tuple[int, Sighting]] = deque()
        world = scenario.world
        self._building = obstacles_of(fixed_solids(world.model_copy(update={"objects": {}})))
        objects, self._furniture = moving_solids(world), furniture_solids(world)
        self._objects = [*objects, *(self._furniture if robot else ())]
        self._people = [figure.name for figure in figures]
        self.rearrange({it: pose_row_of(world.objects[it].pose.matrix()) for it in self._furniture})
        # For each shape that can hide something: what carries it, and whose it is.
        shapes = [
            (name, name, solid)
            for name, solids in objects.items()
            for solid in solids
            if solid.solid
        ]
        for figure in figures:
            for segment in figure.segments:
                for capsule in segment.capsules:
                    box = _box(
                        np.array([(*end, capsule.radius) for end in (capsule.start, capsule.end)])
                    )
                    shapes.append((f"{figure.name}/{segment.name}", figure.name, box))
        for arm in installed_arms(scenario).values():
            shapes += [
                (link, "", _box(it)) for link, it in link_spheres(arm.name, arm.chain).items()
            ]
        owners = [*self._objects, *self._people, ""]
        self._carriers = [carrier for carrier, _, _ in shapes]
        self._shapes = obstacles_of([solid for _, _, solid in shapes])
        self._shapes["owner"] = [owners.index(owner) for _, owner, _ in shapes]

    def rearrange(self, layout: Mapping[str, Array]) -> None:
        """Takes in the pose rows of the furniture. What is left out is gone."""
        self._standing = {name: layout[name] for name in self._furniture if name in layout}
        pieces = [self._building]
        for name, row in self._standing.items():
            owner = self._objects.index(name) if self._robot else LAYOUT
            pieces.append(obstacles_of(self._furniture[name], owner))
            pieces[-1]["pose"] = matrix_of(row) @ pieces[-1]["pose"]
        self._fixed = np.concatenate(pieces, dtype=OBSTACLE)

    def update(
        self, tick: int, time: float, rows: Mapping[str, int], poses: Array
    ) -> Sighting | None:
        """The report that is due, if any. `rows` says where in `poses` each name is."""
        if tick % self._period == 0:
            self._pending.append((tick + self._delay, self._look(time, rows, poses)))
        return self._pending.popleft()[1] if self._pending and self._pending[0][0] <= tick else None

    def _look(self, time: float, rows: Mapping[str, int], poses: Array) -> Sighting:
        numbers = np.array([rows.get(carrier, -1) for carrier in self._carriers], dtype=int)
        shapes, carried = self._shapes[numbers >= 0], poses[numbers[numbers >= 0]]
        frames = np.tile(np.eye(4), (len(shapes), 1, 1))
        frames[:, :3, :3], frames[:, :3, 3] = turns.matrices(carried[:, 3:]), carried[:, :3]
        shapes["pose"] = frames @ shapes["pose"]
        everything = np.concatenate([shapes, self._fixed], dtype=OBSTACLE)
        frame = matrix_of(poses[rows[self._robot]]) if self._robot else np.eye(4)
        cameras = moved_by(frame, self._cameras)
        seen = [
            owner
            for owner in range(len(self._objects) + len(self._people))
            if _is_seen(owner, everything, cameras, self._spec.range)
        ]
        names = [self._objects[owner] for owner in seen if owner < len(self._objects)]
        true = np.reshape(
            [poses[rows[it]] if it in rows else self._standing[it] for it in names], (-1, 7)
        )
        errors = self._random.normal(0, math.radians(self._spec.noise_deg), (len(true), 3))
        true[:, :3] += self._random.normal(0, self._spec.noise, (len(true), 3))
        true[:, 3:] = turns.turned_by(errors, true[:, 3:])
        people = {
            self._people[owner - len(self._objects)]: self._cylinder(
                shapes[shapes["owner"] == owner]
            )
            for owner in seen[len(names) :]
        }
        sighting = Sighting(time, dict(zip(names, true, strict=True)), people)
        return sighting.moved(np.linalg.inv(frame)) if self._robot else sighting

    def _cylinder(self, shapes: Array) -> Array:
        """About the pelvis."""
        centers = shapes["pose"][:, :3, 3]
        extents = np.einsum("ijk,ik->ij", np.abs(shapes["pose"][:, :3, :3]), shapes["half"])
        radius = np.linalg.norm(centers[:, :2] - centers[0, :2], axis=1) + extents[:, :2].max(
            axis=1
        )
        place = centers[0, :2] + self._random.normal(0, self._spec.noise, 2)
        return np.array([*place, radius.max(), (centers + extents)[:, 2].max()])


def _box(spheres: Array) -> Solid:
    low, high = (
        (spheres[:, :3] - spheres[:, 3:]).min(axis=0),
        (spheres[:, :3] + spheres[:, 3:]).max(axis=0),
    )
    return Solid("box", tuple(high - low), transform((low + high) / 2))


@compiled_lean
def _is_seen(owner: int, shapes: Array, cameras: Array, farthest: float) -> bool:
    for own in shapes:
        if own.owner != owner:
            continue
        for camera in cameras:
            way = vectors.minus(vectors.origin(own.pose), vectors.of(camera))
            is_free = vectors.length(way) <= farthest
            for other in shapes:
                if is_free and other.owner != owner:
                    is_free = not distance_field.meets(other, vectors.of(camera), way, 0.0)
            if is_free:
                return True
    return False
