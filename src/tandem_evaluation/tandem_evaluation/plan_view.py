"""The report's map: the robot's grid under the true world and everyone's paths."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, matrix_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.world import Part, World
from tandem_evaluation.bodies import body_in
from tandem_evaluation.plan_frame import WIDTH, Frame, Layer, grid_layer
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import Finding, ObjectChange, Placement, TaskEvent
from tandem_evaluation.safety.zones import zones_in_force
from tandem_evaluation.scoring import Score
from tandem_evaluation.timeline import words
from tandem_geometry.map_file import read_map
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_geometry.solids import Solid, part_pose, part_solids, wall_solids

MAX_PATH_POINTS = 4000
# Metres. What lies between is drawn: high shelves, but not the lintels of doors.
_FLOOR_LEVEL, _DRAWN_UP_TO = 0.03, {"wall": 1.4, "furniture": 2.4}
_PATCH = 0.3  # metres
_ROBOT_GRID = {"free": (255, 255, 255, 255), "occupied": (141, 176, 237, 255)}
_TRUE_MAP = {"free": (0, 0, 0, 0), "occupied": (51, 60, 74, 255)}


@dataclass(frozen=True)
class Mark:
    """Something at one place of the drawing. `kind` is its CSS class; `size` a radius or width."""

    kind: str
    x: float
    y: float
    label: str = ""
    size: float = 0.0


@dataclass(frozen=True)
class Line:
    """A polygon or polyline of the drawing."""

    kind: str
    points: str
    title: str = ""
    width: float = 0.0


@dataclass(frozen=True)
class PlanView:
    """All that the template draws. `bar` is the scale bar."""

    height: float
    robot_grid: Layer | None
    true_map: Layer | None
    areas: list[Line]
    lines: list[Line]
    marks: list[Mark]
    bar: Mark

    def has(self, kind: str) -> bool:
        return any(item.kind == kind for item in self.areas + self.lines + self.marks)


def plan_view(recording: Recording, scenario: Scenario, score: Score) -> PlanView:
    world = scenario.world
    true_map = read_map(world.map) if world.map is not None else None
    frame = _frame(world, score, true_map)
    robot_grid = next(filter(None, map(recording.map, recording.robots)), None)
    bar_metres = 10 ** math.floor(math.log10(WIDTH / 4 / frame.scale))
    return PlanView(
        height=frame.height,
        robot_grid=grid_layer(robot_grid, frame, _ROBOT_GRID),
        true_map=grid_layer(true_map, frame, _TRUE_MAP),
        areas=_areas(recording, scenario, frame),
        lines=[*_paths(score, frame), *_bodies(recording, frame)],
        marks=_marks(recording, scenario, score, frame),
        bar=Mark("bar", 16, frame.height - 12, f"{bar_metres:g} m", bar_metres * frame.scale),
    )


def _known(path: Array) -> Array:
    return np.asarray(path[np.isfinite(path).all(axis=1)])


def _robot_paths(score: Score) -> dict[str, Array]:
    """An arm's is that of its tip."""
    tips = score.arms.tips if score.arms and not score.process else {}
    return score.tracks.robots | {name: path[:, :2] for name, path in tips.items()}


def _frame(world: World, score: Score, true_map: OccupancyMap | None) -> Frame:
    """A home is shown whole. Of a map, which may be a campus, only where the robots went."""
    tracks = score.tracks
    built = [point for room in world.rooms.values() for point in room.outline]
    built += [point for wall in world.walls.values() for point in (wall.start, wall.end)]
    visited = [_known(path) for path in (_robot_paths(score) or tracks.people).values()]
    visited += [np.array([goal.place]) for goal in score.goals]
    if true_map is None:
        visited += [_known(path) for path in tracks.people.values()]
    points = np.vstack([np.reshape(built, (-1, 2)), *visited])
    if not len(points):
        shown = true_map.cropped(margin=0) if true_map else None
        points = _corners(shown) if shown else np.zeros((1, 2))
    margin = 0.45 if built else 2.5
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    width, height = np.ptp(points, axis=0) + 2 * margin
    size = np.array([max(width, 1.3 * height), max(height, width / 2.5)])
    return Frame(middle - size / 2, middle + size / 2)


def _corners(grid: OccupancyMap) -> Array:
    cells = np.array([(0, 0), (grid.width, 0), (0, grid.height), (grid.width, grid.height)])
    return grid.origin.apply(cells * grid.resolution)


def _areas(recording: Recording, scenario: Scenario, frame: Frame) -> list[Line]:
    def drawn(kind: str, solids: list[Solid], title: str = "") -> list[Line]:
        return [
            Line(kind, frame.points(solid.footprint()), title)
            for solid in sorted(solids, key=lambda solid: solid.top)
            if solid.solid and solid.top > _FLOOR_LEVEL and solid.bottom < _DRAWN_UP_TO[kind]
        ]

    world, moved = scenario.world, _last_poses(recording)
    areas = [Line("room", frame.points(np.array(room.outline))) for room in world.rooms.values()]
    for name, part in _last_objects(recording, world).items():
        start = part_pose(world, name) if name in world.objects else moved[name]
        if start is not None:
            areas += drawn("furniture", part_solids(part, moved.get(name, start)), words(name))
    for it in zones_in_force(recording, scenario):
        if it.end > recording.sim_seconds:
            areas.append(Line("keep-out", frame.points(np.array(it.zone.outline)), words(it.name)))
    return areas + drawn("wall", wall_solids(world))


def _last_objects(recording: Recording, world: World) -> dict[str, Part]:
    changes = {it.name: it for it in recording.table(ObjectChange)}
    gone = {name for name, it in changes.items() if not it.present}
    kept = {
        name: part
        for name, part in world.objects.items()
        if name not in gone and (part.moves or part.attach_to not in gone)
    }
    spawned = (it for it in changes.values() if it.description)
    return kept | {it.name: Part.model_validate_json(it.description) for it in spawned}


def _last_poses(recording: Recording) -> dict[str, Array]:
    """Things are drawn where they ended."""
    if not len(recording.times):
        return {}
    last = recording.state_at(recording.sim_seconds)
    poses = {it.name: matrix_of(it.row()) for it in recording.table(Placement)}
    for name, row in zip(last.names, last.poses[0], strict=True):
        if np.isfinite(row).all() and row[3:].any():
            poses[name] = matrix_of(row)
    return poses


def _paths(score: Score, frame: Frame) -> list[Line]:
    lines = []
    for kind, paths in (("person-path", score.tracks.people), ("robot-path", _robot_paths(score))):
        for name, path in paths.items():
            known = _known(path)
            if not len(known):
                continue
            # A point for every two drawing units travelled, or fewer on a very long way.
            travelled = np.cumsum(np.linalg.norm(np.diff(known, axis=0, prepend=known[:1]), axis=1))
            spacing = max(2 / frame.scale, travelled[-1] / MAX_PATH_POINTS)
            kept = np.unique(travelled // spacing, return_index=True)[1]
            lines.append(Line(kind, frame.points(known[[*kept, -1]]), name))
    return lines


def _bodies(recording: Recording, frame: Frame) -> list[Line]:
    """People as they were at the end."""
    lines = []
    for person in recording.people if len(recording.times) else ():
        body = body_in(
            recording.state_at(recording.sim_seconds), person, recording.capsules(person)
        )
        if body is not None:
            for start, end, radius in zip(body.starts[0], body.ends[0], body.radii, strict=True):
                points = frame.points(np.array([start[:2], end[:2]]))
                lines.append(Line("body", points, person, 2 * radius * frame.scale))
    return lines


def _hold_ups(score: Score, tick: float) -> list[tuple[Array, float]]:
    """The patches of floor on which robots lost most time to people, with those seconds."""
    found: list[tuple[Array, float]] = []
    for name, lost in score.productivity.lost.items() if score.productivity else ():
        path = score.tracks.robots[name]
        held = (lost > 0) & np.isfinite(path[:, 0])
        patches, which = np.unique(np.round(path[held] / _PATCH), axis=0, return_inverse=True)
        found += zip(patches * _PATCH, tick * np.bincount(which.ravel(), lost[held]), strict=True)
    return sorted(found, key=lambda it: -it[1])[:300]


def _marks(recording: Recording, scenario: Scenario, score: Score, frame: Frame) -> list[Mark]:
    marks = []

    def mark(
        kind: str, place: Array | tuple[float, float], label: str = "", size: float = 0
    ) -> None:
        x, y = frame.place(np.asarray(place)).tolist()
        if math.isfinite(x + y):
            marks.append(Mark(kind, x, y, label, size * frame.scale))

    for name, room in scenario.world.rooms.items():
        corners = np.array(room.outline)
        mark("room-name", (corners.min(axis=0) + corners.max(axis=0)) / 2, words(name))
    for name, path in score.tracks.robots.items():
        if len(known := _known(path)):
            mark("start", known[0], name)
            mark("robot", known[-1], name, scenario.robots[name].radius)
    for name, arm in scenario.arms.items():
        if arm.attach_to is None:
            mark("start", (arm.pose.x, arm.pose.y), name)
    for patch, seconds in _hold_ups(score, recording.tick_seconds):
        mark("hold-up", patch, f"{seconds:.1f} s", min(_PATCH / 2 * math.sqrt(seconds), 2 * _PATCH))
    viewpoints: dict[tuple[float, float], list[str]] = {}
    events = [event for event in recording.table(TaskEvent) if event.kind == "viewpoint"]
    for number, event in enumerate(events, start=1):
        viewpoints.setdefault((event.x, event.y), []).append(str(number))
    for place, numbers in viewpoints.items():
        mark("viewpoint", place, numbers[0])
    for goal in score.goals:
        mark("goal" if goal.reached else "missed-goal", goal.place, str(goal.number))
    for finding in recording.table(Finding)[-1:]:
        mark("finding", (finding.x, finding.y))
    for touch in score.touches[:200]:
        mark("touch", touch.place, touch.other)
    return marks
