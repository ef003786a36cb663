"""What the report shows of an assembly, and its sound."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tandem_core import knocks
from tandem_core.frames import Array
from tandem_evaluation.assembly.assessment import AssemblyAssessment

COLUMNS = 1000  # drawing units across
NEAREST, DECADES = 1e-5, 5  # metres at the bottom of the chart, and powers of ten above that
MOST_CURVES = 12


@dataclass(frozen=True)
class Curve:
    """SVG points, with y from 0 to 1."""

    name: str
    color: str
    points: str


@dataclass(frozen=True)
class AssemblyCharts:
    """`force` is drawn up to `top_force` newtons."""

    distances: list[Curve]
    force: str
    top_force: float


def assembly_charts(assessment: AssemblyAssessment, seconds: float) -> AssemblyCharts:
    history, curves = assessment.history, []
    times = np.linspace(0, seconds, max(2, min(len(assessment.ticks), COLUMNS // 2)))
    for item in (it.item for it in assessment.outcomes[:MOST_CURVES] if it.item.seats):
        distances = np.array([history.distance(item.name, time) for time in times], float)
        heights = np.log10(np.maximum(distances / NEAREST, 1)) / DECADES
        curves.append(Curve(item.name, item.substance.color, _points(heights)))
    forces = np.zeros(len(times))
    for tick in assessment.ticks:
        column = min(int(np.searchsorted(times, tick.time)), len(times) - 1)
        forces[column] = max(forces[column], tick.force_max)
    top = float(np.ceil(max(forces.max(), 1.0)))
    return AssemblyCharts(curves, _points(forces / top), top)


def write_sound(path: Path, assessment: AssemblyAssessment, seconds: float) -> None:
    """Nothing is written if nothing knocked."""
    items = assessment.history.items
    heard = [
        (it.time, knocks.loudness(it.value), knocks.pitch(item.material, item.size))
        for it in assessment.events
        if it.kind == "knock" and (item := items.get(it.part))
    ]
    if heard:
        knocks.write_knocks(path, heard, seconds)


def _points(heights: Array) -> str:
    across = np.linspace(0, COLUMNS, len(heights))
    return " ".join(f"{x:.0f},{min(y, 1):.3f}" for x, y in zip(across, heights, strict=True))
