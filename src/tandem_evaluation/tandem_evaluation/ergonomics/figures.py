"""The report's drawings of one person's strain: scores over time, and the worst posture."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from tandem_core.frames import Array, Pose2, matrix_of
from tandem_core.scenario import Scenario
from tandem_evaluation.bodies import body_in
from tandem_evaluation.ergonomics.bands import METHODS, Method
from tandem_evaluation.ergonomics.strain import FLAGS, Strain
from tandem_evaluation.recording import Recording
from tandem_geometry.solids import Solid, part_pose, part_solids

# The plots are this many columns wide. Each column shows the highest score of its frames.
COLUMNS = 640
# Metres from the pelvis within which objects are drawn with the worst posture.
_NEAR = 1.1
_SLEEVES = ("l5", "t10", "upperarm")
_TROUSERS = ("pelvis", "thigh", "calf")


@dataclass(frozen=True)
class Stroke:
    """A capsule as a line with round ends, or with no `width` a filled outline. Centimetres."""

    points: str
    color: str
    width: float = 0.0


@dataclass(frozen=True)
class StrainFigures:
    """`plots` are SVG paths over columns and scores, and `flags` runs of columns."""

    strain: Strain
    plots: list[tuple[Method, str]]
    flags: dict[str, list[tuple[int, int]]]
    ticks: list[tuple[float, str]]
    worst_column: float
    views: dict[str, list[Stroke]]
    columns: int = COLUMNS


def strain_figures(strain: Strain, recording: Recording, scenario: Scenario) -> StrainFigures:
    times = strain.frames["time_s"]
    start, span = float(times[0]), float(times[-1] - times[0]) + strain.tick
    first, last = (
        np.minimum((t - start) / span * COLUMNS, COLUMNS - 1).astype(int)
        for t in (times, times + strain.tick)
    )

    def highest(name: str) -> Array:
        columns = np.zeros(COLUMNS, int)
        for offset in range(int((last - first).max()) + 1):
            np.maximum.at(
                columns, np.minimum(first + offset, last), strain.frames[name].astype(int)
            )
        return columns

    decade = 10.0 ** math.floor(math.log10(span / 8))
    step = next(size * decade for size in (1, 2, 5, 10) if size * decade >= span / 8)
    marks = np.arange(math.ceil(start / step), (start + span) / step) * step
    return StrainFigures(
        strain,
        [(method, _steps(highest(method.key))) for method in METHODS],
        {flag: [(a, b) for a, b, on in _runs(highest(flag)) if on] for flag in FLAGS},
        [((mark - start) / span * COLUMNS, f"{mark:g} s") for mark in marks],
        (strain.worst.time - start) / span * COLUMNS,
        _views(strain, recording, scenario),
    )


def _runs(values: Array) -> list[tuple[int, int, int]]:
    """The start, length and value of each stretch of equal values."""
    starts = np.flatnonzero(np.diff(values, prepend=-1))
    return list(
        zip(
            starts.tolist(),
            np.diff(starts, append=len(values)).tolist(),
            values[starts].tolist(),
            strict=True,
        )
    )


def _steps(scores: Array) -> str:
    """It has gaps where nothing was scored."""
    path, drawing = [], False
    for start, length, score in _runs(scores):
        path += [f"{'L' if drawing else 'M'}{start} {score}h{length}"] if score else []
        drawing = score > 0
    return "".join(path)


def _views(strain: Strain, recording: Recording, scenario: Scenario) -> dict[str, list[Stroke]]:
    """From the worse side and from behind, each with what is furthest away first."""
    state, capsules = recording.state_at(strain.worst.time), recording.capsules(strain.person)
    body, rows = (
        body_in(state, strain.person, capsules),
        dict(zip(state.names, state.poses[0], strict=True)),
    )
    assert body is not None
    pelvis = matrix_of(rows[recording.root_of(strain.person)])
    heading = math.atan2(-pelvis[0, 1], pelvis[1, 1])
    looks = scenario.people[strain.person].looks
    colors = (
        dict.fromkeys(_SLEEVES, looks.top)
        | dict.fromkeys(_TROUSERS, looks.trousers)
        | {"hindfoot": looks.shoes}
    )
    solids = _solids_near(pelvis[:2, 3], rows, scenario)
    views = {}
    for name, turn in (
        (
            f"From the {strain.worst.side}",
            math.pi / 2 * (1 if strain.worst.side == "right" else -1),
        ),
        ("From behind", 0.0),
    ):
        middle = Pose2(pelvis[0, 3], pelvis[1, 3], heading) @ Pose2(0.2, 0.0, turn)
        strokes = []
        for segment, *ends, radius in zip(
            capsules["segment"], body.starts[0], body.ends[0], body.radii, strict=True
        ):
            depths, points = _seen(np.array(ends), middle)
            color = colors.get(segment.decode().removeprefix("l_").removeprefix("r_"), looks.skin)
            strokes.append((-depths.mean(), Stroke(_text(points), color, round(200 * radius, 1))))
        backdrop = []
        for solid in solids:
            depths, points = _seen(solid.hull_points(), middle)
            backdrop.append(
                (
                    -depths.mean(),
                    Stroke(
                        _text(points[ConvexHull(points, qhull_options="QJ").vertices]), solid.color
                    ),
                )
            )
        views[name] = [
            stroke
            for layer in (backdrop, strokes)
            for _, stroke in sorted(layer, key=lambda each: each[0])
        ]
    return views


def _solids_near(place: Array, rows: dict[str, Array], scenario: Scenario) -> list[Solid]:
    """Of loose objects, and of fixed ones that stand in the world."""
    world, solids = scenario.world, []
    for name, part in world.objects.items():
        stays = part.mass is None and part.attach_to not in rows
        pose = matrix_of(rows[name]) if name in rows else part_pose(world, name) if stays else None
        if pose is not None and math.dist(pose[:2, 3], place) < _NEAR + 0.5:
            solids += part_solids(part, pose)
    return solids[:300]


def _seen(points: Array, viewer: Pose2) -> tuple[Array, Array]:
    """Depths, and centimetres to the right and downwards."""
    local = viewer.inverse().apply(points[:, :2])
    return local[:, 0], -100 * np.column_stack([local[:, 1], points[:, 2]])


def _text(points: Array) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())
