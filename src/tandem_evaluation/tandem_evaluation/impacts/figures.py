"""The report's view of the ways that tips and handled objects took."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_evaluation.scoring import Score
from tandem_geometry.solids import part_anchor, part_solids, top_point

WIDTH, MARGIN, MOST_POINTS = 600, 0.2, 800  # drawing units, metres, and points of a line


@dataclass(frozen=True)
class Side:
    """SVG points, and the places of impacts and a target, seen along one of the world's axes."""

    title: str
    height: float
    fixed: list[str]
    tips: list[str]
    objects: list[str]
    impacts: list[tuple[float, ...]]
    targets: list[tuple[float, ...]]


def side_views(scenario: Scenario, score: Score, times: Array) -> list[Side]:
    """From above, and from the side along which they move most."""
    spec, world = scenario.arm_controller, scenario.world
    if not (spec and score.impacts and score.arms and len(times)):
        return []
    tips, paths = score.arms.tips, [it[:, :3, 3] for it in score.impacts.paths.values()]
    every = np.nan_to_num(np.vstack([*tips.values(), *paths]))
    low, high = every.min(axis=0) - MARGIN, every.max(axis=0) + MARGIN
    hulls = [
        solid.hull_points()
        for name, part in world.objects.items()
        if not part.moves and (anchor := part_anchor(world, name))[0] is None
        for solid in part_solids(part, anchor[1])
    ]
    marks = [
        (number, tips[it.arm][np.searchsorted(times[:-1], it.time)])
        for number, it in enumerate(score.impacts.incidents, 1)
    ]
    targets = [top_point(world, spec.toss.onto, spec.toss.target)] if spec.toss else []
    across = int(np.argmax((high - low)[:2]))
    scale = WIDTH / (high - low).max()

    def view(title: str, axes: list[int], signs: tuple[int, int]) -> Side:
        size = scale * (high - low)[axes]

        def drawn(points: Array) -> Array:
            centred = scale * np.array(signs) * (points - (low + high) / 2)[..., axes]
            return np.asarray(np.nan_to_num(centred) + np.array([WIDTH, size[1]]) / 2)

        def line(points: Array) -> str:
            return " ".join(
                f"{x:.1f},{y:.1f}" for x, y in points[:: len(points) // MOST_POINTS + 1]
            )

        return Side(
            title,
            size[1],
            [line(_outline(drawn(it))) for it in hulls],
            [line(drawn(it)) for it in tips.values()],
            [line(drawn(it)) for it in paths],
            [(*drawn(at).round(1).tolist(), number) for number, at in marks],
            [tuple(drawn(it).round(1).tolist()) for it in targets],
        )

    wide = f"{(high - low).max():.1f} m across"
    return [
        view(f"From the side, {wide}", [across, 2], (1, -1)),
        view(f"From above, {wide}", [across, 1 - across], (1, 1 if across else -1)),
    ]


def _outline(points: Array) -> Array:
    return np.asarray(points[ConvexHull(points, qhull_options="QJ").vertices])
