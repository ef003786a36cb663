"""What the page builds its 3D scene from: rigid bodies, each with its solids and meshes."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from tandem_core import knocks
from tandem_core.frames import Array, moved_by, pose_row_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.scatter import scattered
from tandem_core.scenario.world import Part
from tandem_evaluation.records import ObjectChange
from tandem_geometry.arms.installed import InstalledArm
from tandem_geometry.cad.layout import Item
from tandem_geometry.resizing import extent_of
from tandem_geometry.solids import Solid
from tandem_geometry.urdf import Mesh
from tandem_geometry.urdf_file import DEFAULT_COLOR
from tandem_human.body.segments import body_segments
from tandem_sim.scene import Body, RobotBody, build_scene, lone_body
from tandem_viewer.meshes import SMOOTH, Meshes

Json = dict[str, Any]
DIGITS = 5
OVERHEAD, ROOF_WIDTH = 1.8, 1.0  # metres
# Stands for a model that came as SDF or URDF, whose shape the run does not record.
_UNKNOWN = Solid("box", (0.1, 0.1, 0.1), np.eye(4), "#c060c0")


def numbers(values: Any, digits: int = DIGITS) -> Any:
    """As lists for JSON, which has no NaN."""
    return np.nan_to_num(np.asarray(values, dtype=float)).round(digits).tolist()


class Scenery:
    """A body is named as in the world's states. `owner` is what a click on it selects."""

    def __init__(self, scenario: Scenario, meshes: Meshes) -> None:
        self._scenario, self._meshes = scenario, meshes
        self._world = scattered(scenario).world
        scene = build_scene(scenario, ())
        self.robots = {robot.name: robot for robot in scene.robots}
        self.arms = {arm.name: arm for arm in scene.arms}
        self.segments = {name: body_segments(it) for name, it in scenario.people_present().items()}
        self.items = {item.name: item for item in scene.parts}
        self._floors = [{"outline": numbers(it.outline), "color": it.color} for it in scene.floors]
        things = (*scene.bodies, *(body for _, body in scene.arrivals))
        bodies = [self._thing(body, self._world.objects.get(body.name)) for body in things]
        bodies += [link for robot in scene.robots for link in self._robot(robot)]
        bodies += [link for arm in scene.arms for link in self._arm(arm)]
        bodies += [*self._people(), *map(self._part, scene.parts)]
        self._bodies = {body["name"]: body for body in bodies}
        self._last: tuple[Mapping[str, ObjectChange], Json] | None = None

    def after(self, changes: Mapping[str, ObjectChange]) -> Json:
        """The scene once these objects have come or gone."""
        if self._last is None or self._last[0] != changes:
            bodies = {name: it for name, it in self._bodies.items() if name not in changes}
            bodies |= {name: self._spawned(it) for name, it in changes.items() if it.present}
            self._last = changes, {"floors": self._floors, "bodies": list(bodies.values())}
        return self._last[1]

    def _spawned(self, change: ObjectChange) -> Json:
        if not change.description:
            return self._thing(Body(change.name, np.eye(4), {"body": [_UNKNOWN]}), None)
        body = lone_body(self._world, change.name, change.description, np.eye(4))
        return self._thing(body, Part.model_validate_json(change.description))

    def _thing(self, body: Body, part: Part | None) -> Json:
        solids = [solid for each in body.parts.values() for solid in each]
        kind = "walls" if body.name == "walls" else "object"
        thing = self._body(body.name, kind, body.name, solids, body.pose)
        thing |= {"moves": body.moves, "overhead": kind == "object" and _is_overhead(body)}
        if part is not None and not (part.belt or part.travel):
            size = numbers(extent_of(part), 4)
            thing["properties"] = {"color": part.color, "mass": part.mass, "size": size}
        return thing

    def _robot(self, robot: RobotBody) -> Iterator[Json]:
        urdf, name = robot.urdf, robot.name
        base = self._body(name, "robot", name, urdf.merged(urdf.root).visuals, robot.pose)
        yield base | {"radius": robot.spec.radius}
        for joint in urdf.movable_joints():
            carrier, offset = urdf.carrier(joint.parent)
            shapes = urdf.merged(joint.child).visuals
            link = self._body(f"{name}/{joint.child}", "robot", name, shapes, offset @ joint.origin)
            link["parent"] = name if carrier == urdf.root else f"{name}/{carrier}"
            link["joint"] = {"name": joint.name, "kind": joint.kind, "axis": numbers(joint.axis)}
            yield link

    def _arm(self, arm: InstalledArm) -> Iterator[Json]:
        urdf, robot = arm.urdf, arm.spec.attach_to
        kind, owner = ("robot", robot) if robot else ("arm", arm.name)
        root = urdf.merged(urdf.root)
        base = self._body(arm.name, kind, owner, root.visuals, arm.spec.pose.matrix())
        yield base | {"parent": robot}
        for name in arm.moving_links:
            link = urdf.merged(name.partition("/")[2])
            yield self._body(name, kind, owner, link.visuals or link.collisions) | {"moves": True}

    def _people(self) -> Iterator[Json]:
        for person, segments in self.segments.items():
            for segment in segments:
                body = self._body(f"{person}/{segment.name}", "person", person, ())
                body["meshes"] = [
                    {"key": self._meshes.offer_file(it.mesh, SMOOTH), "color": it.color}
                    for it in segment.surfaces
                ]
                yield body | {"moves": True}

    def _part(self, item: Item) -> Json:
        body = self._body(part_body(item.name), "part", item.name, (), item.start)
        key = self._meshes.offer(item.shape.vertices, item.shape.faces)
        body["meshes"] = [{"key": key, "color": item.substance.color}]
        sound = knocks.knock(1.0, knocks.pitch(item.material, item.size))
        body["knock"] = {"rate": knocks.RATE, "samples": numbers(sound, 3)}
        return body | {"center": numbers(item.shape.inertia.center, 6), "fixed": item.fixed}

    def _body(
        self,
        name: str,
        kind: str,
        owner: str,
        shapes: Iterable[Solid | Mesh],
        pose: Array | None = None,
    ) -> Json:
        solids, meshes = [], []
        for shape in shapes:
            placed = {"pose": numbers(pose_row_of(shape.pose)), "color": shape.color}
            if isinstance(shape, Solid):
                solids.append(placed | {"kind": shape.kind, "size": numbers(shape.size)})
            else:
                has_own = shape.color is None or shape.file.suffix.lower() == ".dae"
                is_plain = shape.file.suffix.lower() == ".stl"
                color = DEFAULT_COLOR if has_own and is_plain else None if has_own else shape.color
                key = self._meshes.offer_file(shape.file, own_colors=has_own)
                meshes.append(placed | {"key": key, "scale": shape.scale, "color": color})
        row = None if pose is None else numbers(pose_row_of(pose))
        body = {"name": name, "kind": kind, "owner": owner, "pose": row}
        return body | {"solids": solids, "meshes": meshes}


def _is_overhead(body: Body) -> bool:
    """Whether it would hide those who work under it."""
    hulls = [moved_by(body.pose, it.hull_points()) for each in body.parts.values() for it in each]
    return not body.moves and any(
        it[:, 2].min() > OVERHEAD and np.ptp(it[:, :2], axis=0).min() > ROOF_WIDTH for it in hulls
    )


def part_body(part: str) -> str:
    """The name of the body that shows a part of an assembly, rather than its mirror in Gazebo."""
    return f"part:{part}"
